#include "sim/flow/trace_file.hpp"
#include "support/files.hpp"

namespace rotor::flow {
namespace {

constexpr double max_seconds = 1e6;
constexpr long long max_datum_bytes = 1LL << 40;
static_assert(TraceLimits::name == JsonNode::max_name_length);

class Reader {
 public:
  Trace read(const JsonNode& root) {
    trace_ = {root["program"].name(), root["title"].name(), root["card"].name(), root["runtime"].name(),
              root["source"].text(TraceLimits::source)};
    trace_.figures = root["figures"].numbers();
    trace_.memories =
        root["memories"].list(1, TraceLimits::places, [](const JsonNode& memory) { return memory.name(); });
    std::ranges::replace(trace_.memories, stored_second_gpu_memory, second_gpu_memory);
    trace_.places = root["places"].list(1, TraceLimits::places, [&](const JsonNode& place) {
      return Place{place["name"].name(), memory(place["memory"]),
                   static_cast<int>(place["multiprocessors"].whole(0, 1 << 20))};
    });
    trace_.data = root["data"].list(0, TraceLimits::steps, [&](const JsonNode& datum) {
      return Datum{datum["name"].name(), static_cast<std::size_t>(datum["bytes"].whole(0, max_datum_bytes)),
                   memory(datum["home"]), values(datum)};
    });
    std::size_t dependencies = 0;
    for (const JsonNode& step : root["steps"].list(1, TraceLimits::steps, [](const JsonNode& node) { return node; })) {
      trace_.steps.push_back(read_step(step));
      dependencies += trace_.steps.back().after.size();
      if (dependencies > TraceLimits::dependencies)
        refuse("it has more than {} dependencies", TraceLimits::dependencies);
    }
    return std::move(trace_);
  }

 private:
  int memory(const JsonNode& node) const { return node.index_in(trace_.memories, "a memory"); }
  int datum(const JsonNode& node) const { return node.index_in(trace_.data, "a datum"); }

  std::vector<double> values(const JsonNode& owner) const {
    if (!owner.has("values")) return {};
    const int count = static_cast<int>(trace_.memories.size());
    return owner["values"].list(count, count, [](const JsonNode& value) { return value.number(); });
  }

  template <class Timed>
  static Timed timed(Timed timed, const JsonNode& node) {
    timed.start = node["start"].number(0, max_seconds);
    timed.end = node["end"].number(timed.start, max_seconds);
    return timed;
  }

  static Mode mode(const JsonNode& node) {
    const auto* const found = std::ranges::find(mode_names, node.text());
    if (found == mode_names.end()) node.fail("must be in, out or inout");
    return static_cast<Mode>(found - mode_names.begin());
  }

  Step read_step(const JsonNode& node) const {
    constexpr int most = TraceLimits::steps;
    Step step{.name = node["name"].name(),
              .place = node["place"].is_null() ? Step::nowhere : node["place"].index_in(trace_.places, "a place"),
              .line = static_cast<int>(node["line"].whole(1, std::ranges::count(trace_.source, '\n') + 1))};
    step.accesses =
        node["uses"].list(0, most, [&](const JsonNode& use) { return Access{datum(use["data"]), mode(use["mode"])}; });
    step.states = node["uses"].list(0, most, [&](const JsonNode& use) {
      return DataState{datum(use["data"]),
                       use["valid"].list(1, TraceLimits::places, [&](const JsonNode& valid) { return memory(valid); }),
                       values(use)};
    });
    step.after = node["after"].list(
        0, most, [&](const JsonNode& earlier) { return earlier.index_in(trace_.steps, "an earlier step"); });
    step.copies = node["copies"].list(0, most, [&](const JsonNode& copy) {
      return timed(Copy{datum(copy["data"]), memory(copy["from"]), memory(copy["to"])}, copy);
    });
    return timed(std::move(step), node);
  }

  Trace trace_;
};

}  // namespace

Trace parse_trace(std::string_view text, std::string_view file_name) {
  return trace_format.read(text, file_name, [](const JsonNode& root) { return Reader().read(root); });
}

Trace load_trace(const std::filesystem::path& path) {
  return parse_trace(read_file(path, TraceLimits::bytes), path.string());
}

}  // namespace rotor::flow
