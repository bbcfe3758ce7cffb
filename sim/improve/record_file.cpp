#include "sim/improve/record_file.hpp"

#include <cmath>

#include "support/embedded.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json_file.hpp"

namespace rotor::improve {
namespace {

using Json = nlohmann::ordered_json;

const JsonFormat format{{"search"}, "rotor-evolution"};
constexpr std::size_t max_file_bytes = 32 << 20, max_subject_bytes = 100'000, max_edits = 1000;
constexpr double max_rate = 1e18;
constexpr int max_count = 100'000'000;

// Timings carry no more digits than these, and the file is half the size.
long long whole(double rate) { return std::llround(rate / 1e3) * 1000; }

double rate_from(const JsonNode& node) { return node.number(1, max_rate); }
int count_from(const JsonNode& node) { return static_cast<int>(node.whole(0, max_count)); }

Json encode(const Variant& variant) {
  Json edits = Json::array();
  for (const Edit& edit : variant.edits) {
    edits.push_back({{"line", edit.line}, {"removes", edit.removes}, {"added", edit.added}});
  }
  return {{"rate", whole(variant.rate)}, {"switches", variant.switches}, {"edits", edits}};
}

Variant variant_from(const JsonNode& node) {
  const auto edit_from = [](const JsonNode& edit) {
    return Edit{count_from(edit["line"]), edit["removes"].boolean(), edit["added"].text(max_subject_bytes)};
  };
  return {switches_from(node["switches"].numbers()), node["edits"].list(0, max_edits, edit_from),
          rate_from(node["rate"])};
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

Generation generation_from(const JsonNode& node, double earlier_seconds) {
  Generation generation{.seconds = node["seconds"].number(earlier_seconds, 1e6),
                        .rates = node["rates"].list(0, max_count, rate_from),
                        .best = variant_from(node["best"])};
  for (const auto& [name, counter] : counters) generation.tally.*counter = count_from(node["tally"][name]);
  return generation;
}

Record record_from(const JsonNode& file) {
  Record record{{count_from(file["n"]), cardiac::parse_precision(file["precision"].text()),
                 parse_method(file["method"].text()), file["seed"].unsigned_whole(), file["seconds"].number(),
                 count_from(file["population"]), count_from(file["compilers"])},
                file["card"].text(max_subject_bytes),
                file["subject"].text(max_subject_bytes),
                rate_from(file["v4"]),
                rate_from(file["v5"])};
  record.plan.check();
  double seconds = 0;
  record.generations = file["generations"].list(1, max_count, [&](const JsonNode& node) {
    Generation generation = generation_from(node, seconds);
    seconds = generation.seconds;
    return generation;
  });
  record.rejections =
      file["rejections"].list(0, max_count, [](const JsonNode& node) { return node.text(max_file_bytes); });
  if (const JsonNode winner = file["winner"]; !winner.is_null()) {
    record.winner = {variant_from(winner), rate_from(winner["v4"]), rate_from(winner["v5"]),
                     count_from(winner["changes_dropped"]), winner["rate_without_edits"].number()};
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
    file["winner"] = encode(winner->variant);
    file["winner"].update({{"v4", whole(winner->v4)},
                           {"v5", whole(winner->v5)},
                           {"changes_dropped", winner->changes_dropped},
                           {"rate_without_edits", whole(winner->rate_without_edits)}});
  }
  for (const Generation& generation : record.generations) file["generations"].push_back(encode(generation));
  return format.write(file);
}

Record decode_record(std::string_view text, std::string_view origin) { return format.read(text, origin, record_from); }

Record read_record(const std::filesystem::path& path) {
  return decode_record(read_file(path, max_file_bytes), path.string());
}

Record built_in_record() { return decode_record(embedded("assets/improve/h100.evolution"), "the built-in search"); }

}  // namespace rotor::improve
