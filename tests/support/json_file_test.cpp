#include "support/json_file.hpp"

#include "tests/helpers/helpers.hpp"

namespace rotor {
namespace {
using testing::HasSubstr;

const JsonFormat format{{"note",
                         {[](nlohmann::json& file) { file["metres"] = file["length"]; },
                          [](nlohmann::json& file) { file["mm"] = 1000 * file["metres"].get<double>(); }}},
                        "rotor-note"};

double millimetres(std::string_view text) {
  return format.read(text, "my.note", [](const JsonNode& file) { return file["mm"].number(); });
}

TEST(JsonFormat, MigratesFromEveryEarlierVersion) {
  EXPECT_EQ(millimetres(R"({"format": "rotor-note", "version": 1, "length": 2})"), 2000);
  EXPECT_EQ(millimetres(R"({"format": "rotor-note", "version": 2, "metres": 3})"), 3000);
  EXPECT_EQ(millimetres(format.write({{"mm", 4}})), 4);
}

TEST(JsonFormat, TellsANewerFileFromAForeignOne) {
  const auto refusal_of = [](const char* text) { return test::refusal([&] { millimetres(text); }); };
  EXPECT_THAT(refusal_of(R"({"format": "rotor-note", "version": 4})"),
              HasSubstr("my.note: version 4 needs a newer Rotor"));
  for (const char* foreign : {R"({"format": "other", "version": 4})", R"({"format": "rotor-note"})", "[1]", "7"})
    EXPECT_THAT(refusal_of(foreign), HasSubstr("not a Rotor note")) << foreign;
}

}  // namespace
}  // namespace rotor
