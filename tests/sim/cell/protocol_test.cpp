#include "sim/cell/protocol.hpp"

#include <gmock/gmock.h>

namespace rotor::cell {
namespace {

TEST(Protocol, MergesItsRowsInOrderOfTime) {
  const Protocol protocol{{{1, 2}, 50, 100, 0}, {{3, 1}, 70, 0, 0}, {{0, 5}, 10, 0, 0}, {{2, 1}, 0, 20, 2}};
  std::vector<double> starts;
  for (const TimedPulse& pulse : first_pulses(protocol, 6)) starts.push_back(pulse.start);
  EXPECT_THAT(starts, testing::ElementsAre(0, 20, 50, 70, 150, 250));
}

}  // namespace
}  // namespace rotor::cell
