#include "sim/improve/record_file.hpp"

#include <cmath>

#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json_file.hpp"

namespace rotor::improve {
namespace {

using Json = nlohmann::ordered_json;

constexpr JsonFormat format{"rotor-evolution", 1};
constexpr std::size_t max_file_bytes = 32 << 20, max_subject_bytes = 100'000, max_edits = 1000;
constexpr double max_rate = 1e18;
constexpr int max_count = 100'000'000;

// Timings carry no more digits than these, and the file is half the size.
long long whole(double rate) { return std::llround(rate / 1e3) * 1000; }

double rate_from(const Json& value) {
  const double rate = value;
  if (!(rate >= 1 && rate <= max_rate)) refuse("{} is not a rate", rate);
  return rate;
}

int count_from(const Json& object, const char* key) {
  const double count = object.at(key);
  if (!(count >= 0 && count <= max_count)) refuse("{} cannot be {}", key, count);
  return static_cast<int>(count);
}

const Json& list_at(const Json& object, const char* key) {
  if (!object.at(key).is_array()) refuse("{} must be a list", key);
  return object[key];
}

Json encode(const Specimen& specimen) {
  Json edits = Json::array();
  for (const Edit& edit : specimen.edits) {
    edits.push_back({{"line", edit.line}, {"removes", edit.removes}, {"added", edit.added}});
  }
  return {{"rate", whole(specimen.rate)}, {"switches", specimen.switches}, {"edits", edits}};
}

Specimen specimen_from(const Json& object) {
  Specimen specimen{object.at("switches").get<Switches>(), {}, rate_from(object.at("rate"))};
  check_switches(specimen.switches);
  if (list_at(object, "edits").size() > max_edits) refuse("a genome has over {} edits", max_edits);
  for (const Json& edit : object["edits"]) {
    specimen.edits.push_back({count_from(edit, "line"), edit.at("removes"), edit.at("added")});
  }
  return specimen;
}

constexpr std::array<std::pair<const char*, int Tally::*>, 6> counters{{{"right", &Tally::right},
                                                                        {"uncompiled", &Tally::uncompiled},
                                                                        {"wrong", &Tally::wrong},
                                                                        {"crashed", &Tally::crashed},
                                                                        {"timed_out", &Tally::timed_out},
                                                                        {"repeats", &Tally::repeats}}};

Json encode(const Generation& generation) {
  Json object{{"seconds", std::round(generation.seconds * 1e3) / 1e3}, {"rates", Json::array()}};
  for (const double rate : generation.rates) object["rates"].push_back(whole(rate));
  for (const auto& [name, counter] : counters) object["tally"][name] = generation.tally.*counter;
  object["best"] = encode(generation.best);
  return object;
}

Generation generation_from(const Json& object, double earlier_seconds) {
  Generation generation{.seconds = object.at("seconds"), .best = specimen_from(object.at("best"))};
  if (!(generation.seconds >= earlier_seconds && generation.seconds < 1e6)) refuse("its times are out of order");
  for (const Json& rate : list_at(object, "rates")) generation.rates.push_back(rate_from(rate));
  for (const auto& [name, counter] : counters) generation.tally.*counter = count_from(object.at("tally"), name);
  return generation;
}

Record record_from(const Json& file) {
  Record record{{count_from(file, "n"), cardiac::parse_precision(file.at("precision").get<std::string>()),
                 parse_method(file.at("method").get<std::string>()), file.at("seed"), file.at("seconds"),
                 count_from(file, "population"), count_from(file, "compilers")},
                file.at("card"),
                file.at("subject"),
                rate_from(file.at("v4")),
                rate_from(file.at("v5"))};
  record.plan.check();
  if (record.subject.size() > max_subject_bytes) refuse("its source is over {} bytes", max_subject_bytes);
  for (const Json& generation : list_at(file, "generations")) {
    record.generations.push_back(
        generation_from(generation, record.generations.empty() ? 0 : record.generations.back().seconds));
  }
  if (record.generations.empty()) refuse("it has no generation");
  file.at("rejections").get_to(record.rejections);
  if (const Json& winner = file.at("winner"); !winner.is_null()) {
    record.winner = {specimen_from(winner), rate_from(winner.at("v4")), rate_from(winner.at("v5")),
                     count_from(winner, "changes_dropped"), winner.at("rate_without_edits")};
  }
  return record;
}

}  // namespace

std::string encode_record(const Record& record) {
  const Plan& plan = record.plan;
  Json file{{"card", record.card},
            {"n", plan.n},
            {"precision", name_of(plan.precision)},
            {"method", name_of(plan.method)},
            {"seed", plan.seed},
            {"seconds", plan.seconds},
            {"population", plan.population},
            {"compilers", plan.compilers},
            {"v4", whole(record.v4)},
            {"v5", whole(record.v5)},
            {"winner", nullptr},
            {"rejections", record.rejections},
            {"subject", record.subject}};
  if (const auto& winner = record.winner) {
    file["winner"] = encode(winner->specimen);
    file["winner"].update({{"v4", whole(winner->v4)},
                           {"v5", whole(winner->v5)},
                           {"changes_dropped", winner->changes_dropped},
                           {"rate_without_edits", whole(winner->rate_without_edits)}});
  }
  for (const Generation& generation : record.generations) file["generations"].push_back(encode(generation));
  return format.write(file);
}

Record decode_record(std::string_view text, std::string_view origin) {
  Record record;
  format.read(text, origin, [&](const Json& file) { record = record_from(file); });
  return record;
}

Record read_record(const std::filesystem::path& path) {
  return decode_record(read_file(path, max_file_bytes), path.string());
}

Record built_in_record() { return decode_record(embedded("assets/improve/h100.evolution"), "the built-in search"); }

}  // namespace rotor::improve
