#include "support/csv.hpp"
#include "support/units.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor {
namespace {

TEST(Units, KeepThreeDigits) {
  EXPECT_EQ(format_number(0.04123), "0.0412");
  EXPECT_EQ(format_number(9.999), "10.0");
  EXPECT_EQ(format_seconds(12.34e-6), "12.3 µs");
  EXPECT_EQ(format_bytes(999'999), "1.00 MB");
  EXPECT_EQ(format_count(697e9), "697 G");
}

TEST(Csv, TextStaysText) {
  EXPECT_EQ(csv_text("plain"), "plain");
  EXPECT_EQ(csv_text("a,\"b\""), "\"a,\"\"b\"\"\"");
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
}

}  // namespace
}  // namespace rotor
