#include "sim/flow/trace_file.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "support/error.hpp"
#include "support/files.hpp"

namespace rotor::flow {
namespace {
using Json = nlohmann::ordered_json;

constexpr const char* format_name = "rotor-flow";
constexpr int format_version = 1;
constexpr std::array mode_names{"in", "out", "inout"};
constexpr double longest_seconds = 1e6;
constexpr long long largest_datum = 1LL << 40;

template <class T, class Convert>
Json list_of(const std::vector<T>& items, Convert convert) {
  Json list = Json::array();
  for (const T& item : items) list.push_back(convert(item));
  return list;
}

Json step_json(const Step& step) {
  Json uses = Json::array();
  for (std::size_t i = 0; i < step.accesses.size(); ++i) {
    const auto [data, mode] = step.accesses[i];
    uses.push_back({{"data", data}, {"mode", mode_names[static_cast<int>(mode)]}, {"valid", step.holdings[i].valid}});
    if (!step.holdings[i].values.empty()) uses.back()["values"] = step.holdings[i].values;
  }
  const Json copies = list_of(step.copies, [](const Copy& copy) {
    return Json{{"data", copy.data}, {"from", copy.from}, {"to", copy.to}, {"start", copy.start}, {"end", copy.end}};
  });
  return {{"name", step.name}, {"place", step.is_wait() ? Json() : Json(step.place)},
          {"line", step.line}, {"start", step.start},
          {"end", step.end},   {"after", step.after},
          {"uses", uses},      {"copies", copies}};
}

// A value in the file, which knows the way to itself.
class Node {
 public:
  Node(const nlohmann::json& value, std::string path) : value_(value), path_(std::move(path)) {}

  [[noreturn]] void fail(std::string_view fault) const { refuse("{} {}", path_.empty() ? "the file" : path_, fault); }

  bool is_null() const { return value_.is_null(); }
  bool has(const char* key) const { return value_.contains(key); }

  Node operator[](const std::string& key) const {
    if (!value_.contains(key)) fail(fmt::format("has no \"{}\"", key));
    return {value_[key], path_.empty() ? key : path_ + "." + key};
  }

  template <class Read>
  auto list(int least, int most, Read read) const {
    if (!value_.is_array() || std::ssize(value_) < least || std::ssize(value_) > most) {
      fail(fmt::format("must be a list of {} to {} entries", least, most));
    }
    std::vector<decltype(read(*this))> items;
    items.reserve(value_.size());
    for (const nlohmann::json& item : value_)
      items.push_back(read(Node(item, fmt::format("{}[{}]", path_, items.size()))));
    return items;
  }

  std::string text(std::size_t longest = TraceLimits::name) const {
    if (!value_.is_string() || value_.get_ref<const std::string&>().size() > longest)
      fail(fmt::format("must be a text of at most {} bytes", longest));
    return value_;
  }

  // Names reach the terminal, which must not take them for commands.
  std::string name() const {
    std::string found = text();
    if (std::ranges::any_of(found, [](unsigned char letter) { return letter < ' '; }))
      fail("must hold no control characters");
    return found;
  }

  double number() const {
    if (!value_.is_number()) fail("must be a number");
    return value_;
  }

  double number(double low, double high) const {
    if (number() < low || number() > high) fail(fmt::format("must be from {} to {}, not {}", low, high, number()));
    return number();
  }

  long long whole(long long low, long long high) const {
    if (!value_.is_number_integer()) fail("must be a whole number");
    return static_cast<long long>(number(static_cast<double>(low), static_cast<double>(high)));
  }

  template <class T>
  int index_in(const std::vector<T>& items, const char* what) const {
    if (!value_.is_number_unsigned() || value_.get<std::size_t>() >= items.size())
      fail(fmt::format("must be the index of {}, of which there are {}", what, items.size()));
    return value_;
  }

  std::map<std::string, double> numbers() const {
    if (!value_.is_object()) fail("must be an object");
    std::map<std::string, double> found;
    for (const auto& [key, value] : value_.items()) found[key] = (*this)[key].number();
    return found;
  }

 private:
  const nlohmann::json& value_;
  std::string path_;
};

// Stops the parser as soon as a file is past a limit.
class LimitKeeper {
 public:
  bool operator()(int depth, nlohmann::json::parse_event_t event, const nlohmann::json& /*value*/) {
    using enum nlohmann::json::parse_event_t;
    const bool opens = event == object_start || event == array_start;
    if (!opens && event != value) return true;
    if (depth > TraceLimits::nesting) refuse("it is nested more than {} deep", TraceLimits::nesting);
    if (++entries_[depth] > TraceLimits::steps) refuse("a list or object has more than {} entries", TraceLimits::steps);
    if (opens && ++containers_ > TraceLimits::containers)
      refuse("it has more than {} lists and objects", TraceLimits::containers);
    entries_[depth + 1] = 0;
    return true;
  }

 private:
  std::array<int, TraceLimits::nesting + 2> entries_{};
  int containers_ = 0;
};

class Reader {
 public:
  Trace read(const Node& root) {
    if (!root.has("format") || root["format"].text() != format_name) refuse("this is not a trace of Rotor's");
    if (const long long version = root["version"].whole(1, INT32_MAX); version > format_version) {
      refuse("this trace is of version {}, from a newer Rotor; this one reads version {}", version, format_version);
    }
    trace_ = {root["program"].name(), root["title"].name(), root["card"].name(), root["runtime"].name(),
              root["source"].text(TraceLimits::source)};
    trace_.figures = root["figures"].numbers();
    trace_.memories = root["memories"].list(1, TraceLimits::places, [](const Node& memory) { return memory.name(); });
    trace_.places = root["places"].list(1, TraceLimits::places, [&](const Node& place) {
      return Place{place["name"].name(), memory(place["memory"]),
                   static_cast<int>(place["multiprocessors"].whole(0, 1 << 20))};
    });
    trace_.data = root["data"].list(0, TraceLimits::steps, [&](const Node& datum) {
      return Datum{datum["name"].name(), static_cast<std::size_t>(datum["bytes"].whole(0, largest_datum)),
                   memory(datum["home"]), values(datum)};
    });
    std::size_t dependencies = 0;
    for (const Node& step : root["steps"].list(1, TraceLimits::steps, [](const Node& node) { return node; })) {
      trace_.steps.push_back(read_step(step));
      dependencies += trace_.steps.back().after.size();
      if (dependencies > TraceLimits::dependencies)
        refuse("it has more than {} dependencies", TraceLimits::dependencies);
    }
    return std::move(trace_);
  }

 private:
  int memory(const Node& node) const { return node.index_in(trace_.memories, "a memory"); }
  int datum(const Node& node) const { return node.index_in(trace_.data, "a datum"); }

  std::vector<double> values(const Node& owner) const {
    if (!owner.has("values")) return {};
    const int count = static_cast<int>(trace_.memories.size());
    return owner["values"].list(count, count, [](const Node& value) { return value.number(); });
  }

  template <class Timed>
  static Timed timed(Timed timed, const Node& node) {
    timed.start = node["start"].number(0, longest_seconds);
    timed.end = node["end"].number(timed.start, longest_seconds);
    return timed;
  }

  static Mode mode(const Node& node) {
    const auto* const found = std::ranges::find(mode_names, node.text());
    if (found == mode_names.end()) node.fail("must be in, out or inout");
    return static_cast<Mode>(found - mode_names.begin());
  }

  Step read_step(const Node& node) const {
    constexpr int most = TraceLimits::steps;
    Step step{.name = node["name"].name(),
              .place = node["place"].is_null() ? Step::nowhere : node["place"].index_in(trace_.places, "a place"),
              .line = static_cast<int>(node["line"].whole(1, std::ranges::count(trace_.source, '\n') + 1))};
    step.accesses =
        node["uses"].list(0, most, [&](const Node& use) { return Access{datum(use["data"]), mode(use["mode"])}; });
    step.holdings = node["uses"].list(0, most, [&](const Node& use) {
      return Holding{datum(use["data"]),
                     use["valid"].list(1, TraceLimits::places, [&](const Node& valid) { return memory(valid); }),
                     values(use)};
    });
    step.after = node["after"].list(
        0, most, [&](const Node& earlier) { return earlier.index_in(trace_.steps, "an earlier step"); });
    step.copies = node["copies"].list(0, most, [&](const Node& copy) {
      return timed(Copy{datum(copy["data"]), memory(copy["from"]), memory(copy["to"])}, copy);
    });
    return timed(std::move(step), node);
  }

  Trace trace_;
};

}  // namespace

Json to_json(const Trace& trace) {
  const Json places = list_of(trace.places, [](const Place& place) {
    return Json{{"name", place.name}, {"memory", place.memory}, {"multiprocessors", place.multiprocessors}};
  });
  const Json data = list_of(trace.data, [](const Datum& datum) {
    Json json{{"name", datum.name}, {"bytes", datum.bytes}, {"home", datum.home}};
    if (!datum.first_values.empty()) json["values"] = datum.first_values;
    return json;
  });
  Json figures = Json::object();
  for (const auto& [name, value] : trace.figures) {
    const bool whole = std::abs(value) < 1e15 && value == std::floor(value);
    figures[name] = whole ? Json(static_cast<long long>(value)) : Json(value);
  }
  return {{"format", format_name},
          {"version", format_version},
          {"program", trace.program},
          {"title", trace.title},
          {"card", trace.card},
          {"runtime", trace.runtime},
          {"figures", figures},
          {"source", trace.source},
          {"memories", trace.memories},
          {"places", places},
          {"data", data},
          {"steps", list_of(trace.steps, step_json)}};
}

std::string trace_text(const Trace& trace) {
  const Json json = to_json(trace);
  std::string text;
  for (const auto& [key, value] : json.items()) {
    text += fmt::format("{}\n\"{}\": ", text.empty() ? "{" : ",", key);
    if (key != "steps") {
      text += value.dump();
      continue;
    }
    for (const Json& step : value) text += fmt::format("{}\n  {}", &step == &value.front() ? "[" : ",", step.dump());
    text += "\n]";
  }
  return text + "\n}\n";
}

Trace parse_trace(std::string_view text, std::string_view file_name) {
  try {
    const nlohmann::json root = nlohmann::json::parse(text, LimitKeeper());
    return Reader().read({root, ""});
  } catch (const nlohmann::json::exception& error) {
    const std::string_view message = error.what();
    refuse("{}: {}", file_name, message.substr(message.find("] ") + 2, 200));
  } catch (const InputError& error) {
    refuse("{}: {}", file_name, error.what());
  }
}

Trace load_trace(const std::filesystem::path& path) {
  return parse_trace(read_file(path, TraceLimits::bytes), path.string());
}

}  // namespace rotor::flow
