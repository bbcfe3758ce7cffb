#include <nlohmann/json.hpp>

#include "sim/improve/record_file.hpp"
#include "sim/improve/saved_kernel.hpp"
#include "support/files.hpp"
#include "tests/sim/improve/fixtures.hpp"

namespace rotor::improve {
namespace {
using cardiac::Precision;
using Json = nlohmann::json;
using testing::HasSubstr;

std::string saved_search() { return read_file("tests/data/improve/version-1.evolution", 1 << 20); }

TEST(RecordFile, OfVersion1OpensWhole) {
  const Record record = decode_record(saved_search(), "saved");
  EXPECT_EQ(record.card, "NVIDIA H100 80GB HBM3");
  EXPECT_EQ(Json::parse(encode_record(record)), Json::parse(saved_search()));
}

TEST(RecordFile, ReadsAlikeAfterAnEditorHasBeenAtIt) {
  const std::string roomy = "\xEF\xBB\xBF\r\n" + Json::parse(saved_search()).dump(2) + "\r\n\r\n";
  EXPECT_EQ(encode_record(decode_record(roomy, "roomy")), encode_record(decode_record(saved_search(), "saved")));
}

TEST(RecordFile, ThatIsDamagedIsRefusedWithTheCause) {
  const std::vector<std::tuple<const char*, Json, const char*>> damage{
      {"/format", "other", "not a Rotor search"},
      {"/version", 2, "version 2 needs a newer Rotor"},
      {"/v4", 0, "v4 must be from 1 to"},
      {"/generations", Json::array(), "generations must be a list of 1 to"},
      {"/generations/1/seconds", -1, "generations[1].seconds must be from"},
      {"/generations/1/tally/wrong", 1e30, "tally.wrong must be a whole number"},
      {"/generations/1/best/switches/LOAD_CACHE", 9, "LOAD_CACHE cannot be 9"},
      {"/winner/edits", "none", "edits must be a list"}};
  for (const auto& [place, value, cause] : damage) {
    Json file = Json::parse(saved_search());
    file[Json::json_pointer(place)] = value;
    EXPECT_THAT(test::refusal([&] { decode_record(file.dump(), "mine"); }),
                testing::AllOf(HasSubstr("mine"), HasSubstr(cause)));
  }
}

TEST(RecordFile, PastALimitIsRefusedBeforeItIsParsed) {
  const auto refusal_of = [](const std::string& text) { return test::refusal([&] { decode_record(text, "mine"); }); };
  EXPECT_THAT(refusal_of(std::string(100'000, '[')), HasSubstr("nested more than 16 deep"));
  EXPECT_THAT(refusal_of(Json(std::vector(100'001, Json::object())).dump()), HasSubstr("more than 100000 entries"));
  Json wide;
  for (int key = 0; key <= 100; ++key) wide[std::to_string(key)] = key;
  EXPECT_THAT(refusal_of(wide.dump()), HasSubstr("an object has more than 100 entries"));
}

TEST(SavedKernels, KeepsEveryWinnerAndOffersTheNewestForTheCardAndPrecision) {
  const test::ScratchFolder home;
  setenv("XDG_DATA_HOME", home.path().c_str(), 1);
  Record record = decode_record(saved_search(), "saved");
  EXPECT_EQ(newest_saved_kernel(record.card, Precision::f32), "");
  std::set<std::filesystem::path> files;
  for (int i = 0; i < 10; ++i) files.insert(save_winner(record));
  record.winner->variant.edits = {{1, false, "// the newest"}};
  files.insert(save_winner(record));
  EXPECT_EQ(files.size(), 11);

  const SavedKernel newest = read_kernel(newest_saved_kernel(record.card, Precision::f32));
  EXPECT_EQ(newest.body, "// the newest\n" + record.subject);
  EXPECT_EQ(newest.switches, record.winner->variant.switches);
  EXPECT_EQ(newest_saved_kernel(record.card, Precision::f64), "");
  EXPECT_EQ(newest_saved_kernel("NVIDIA H100", Precision::f32), "");
}

}  // namespace
}  // namespace rotor::improve
