#include "sim/flow/trace_file.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace rotor::flow {
namespace {
using Json = nlohmann::ordered_json;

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
    uses.push_back({{"data", data}, {"mode", mode_names[static_cast<int>(mode)]}, {"valid", step.states[i].valid}});
    if (!step.states[i].values.empty()) uses.back()["values"] = step.states[i].values;
  }
  const Json copies = list_of(step.copies, [](const Copy& copy) {
    return Json{{"data", copy.data}, {"from", copy.from}, {"to", copy.to}, {"start", copy.start}, {"end", copy.end}};
  });
  return {{"name", step.name}, {"place", step.is_wait() ? Json() : Json(step.place)},
          {"line", step.line}, {"start", step.start},
          {"end", step.end},   {"after", step.after},
          {"uses", uses},      {"copies", copies}};
}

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
  std::vector<std::string> memories = trace.memories;
  std::ranges::replace(memories, second_gpu_memory, stored_second_gpu_memory);
  return trace_format.wrap({{"program", trace.program},
                            {"title", trace.title},
                            {"card", trace.card},
                            {"runtime", trace.runtime},
                            {"figures", figures},
                            {"source", trace.source},
                            {"memories", memories},
                            {"places", places},
                            {"data", data},
                            {"steps", list_of(trace.steps, step_json)}});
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

}  // namespace rotor::flow
