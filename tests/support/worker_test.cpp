#include "support/worker.hpp"

#include <atomic>
#include <latch>

#include "tests/helpers/helpers.hpp"

namespace rotor {
namespace {
using testing::ElementsAre;

void unexpected(const std::string& error) { ADD_FAILURE() << error; }

TEST(Worker, RunsEveryCommandInOrderPastErrorsAndUntilItIsDestroyed) {
  std::vector<std::string> log;
  {
    Worker worker([&](const std::string& error) { log.push_back(error); });
    worker.post([&](const std::stop_token&) { log.emplace_back("first"); });
    worker.post([](const std::stop_token&) { throw std::runtime_error("failed"); });
    worker.post([&](const std::stop_token&) { log.emplace_back("last"); });
  }
  EXPECT_THAT(log, ElementsAre("first", "failed", "last"));
}

TEST(Worker, CancelsOnlyWhatWasPostedBefore) {
  std::vector<bool> cancelled;
  std::latch go(1), done(3);
  Worker worker(unexpected);
  const auto command = [&](const std::stop_token& stop) {
    go.wait();
    cancelled.push_back(stop.stop_requested());
    done.count_down();
  };
  worker.post(command);
  worker.post(command);
  worker.cancel();
  worker.post(command);
  EXPECT_EQ(worker.unfinished(), 3);
  go.count_down();
  done.wait();
  EXPECT_THAT(cancelled, ElementsAre(true, true, false));
}

TEST(Worker, ReportsProgressAndKeepsWorkingBetweenCommands) {
  std::latch reported(1), seen(1), rounds(5);
  Worker worker(unexpected, [&](const std::stop_token&) {
    rounds.count_down();
    return !rounds.try_wait();
  });
  worker.post([&](const std::stop_token&) {
    worker.report({0.5, "half"});
    reported.count_down();
    seen.wait();
  });
  reported.wait();
  EXPECT_EQ(worker.progress().text, "half");
  seen.count_down();
  rounds.wait();
  EXPECT_EQ(worker.unfinished(), 0);
}

}  // namespace
}  // namespace rotor
