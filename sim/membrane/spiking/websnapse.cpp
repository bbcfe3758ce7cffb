#include "sim/membrane/spiking/websnapse.hpp"

#include <charconv>
#include <fstream>
#include <set>

#include "sim/membrane/limits.hpp"
#include "sim/membrane/spiking/pattern.hpp"
#include "sim/membrane/spiking/system_builder.hpp"
#include "support/json_file.hpp"

namespace rotor::membrane::spiking {
namespace {

using Json = nlohmann::json;

constexpr JsonLimits json_limits{.list_entries = 2'000'000, .containers = 3'000'000};
constexpr std::size_t max_warnings = 8;

Count whole_number(std::string_view digits, double most, std::string_view what) {
  Count value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc() || end != digits.end() || static_cast<double>(value) > most) {
    refuse("{} must be a whole number from 0 to {:.0f}, not \"{}\"", what, most, printable(digits));
  }
  return value;
}

// The first of these keys that an entry has, or null. The second is the spelling of older files.
const Json* member(const Json& entry, const char* key, const char* older_key = "") {
  for (const char* name : {key, older_key}) {
    if (const auto found = entry.find(name); found != entry.end() && !found->is_null()) return &*found;
  }
  return nullptr;
}

// Editors save a number as a text, and an id or a train as a number.
std::string scalar(const Json& entry, const char* key, const char* older_key, const char* otherwise) {
  const Json* value = member(entry, key, older_key);
  if (value == nullptr && otherwise == nullptr) refuse("it has no \"{}\"", key);
  if (value == nullptr) return otherwise;
  if (value->is_string()) return value->get<std::string>();
  if (!value->is_number()) refuse("\"{}\" must be a number or a text", key);
  return value->is_number_float() ? fmt::format("{}", value->get<double>()) : value->dump();
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t'; });
  return text;
}

// "a", "a^2" or "a^{12}"; "\lambda" or "0" for none.
Count spikes_in(std::string_view latex) {
  if (latex == "\\lambda" || latex == "0") return 0;
  const std::vector<Progression> lengths = compile_pattern(pattern_from_latex(latex));
  if (latex.empty() || lengths.size() != 1 || lengths[0].first != lengths[0].last) {
    refuse("expected a number of spikes such as a^{{2}}, found \"{}\"", printable(latex));
  }
  return lengths[0].first;
}

class Reader {
 public:
  Reader(const Source& source, std::vector<std::string>& warnings) : source_(source), warnings_(warnings) {}

  System read() {
    const Json file = parse_json(source_.text(), json_limits);
    if (member(file, "neurons", "nodes") == nullptr) refuse("it has no \"neurons\", so it is not a WebSnapse file");
    for_each(file, "neurons", "nodes", [&](const Json& entry) { add_node(entry); });
    for_each(file, "synapses", "edges", [&](const Json& entry) { add_synapse(entry); });
    System system = builder_.finish(SystemBuilder::Repeats::AddWeights);
    if (synapses_ > system.synapses.size()) {
      warn(fmt::format("{} repeated synapse(s); their weights are added", synapses_ - system.synapses.size()));
    }
    // Many files put every neuron at (0, 0).
    if (std::set(positions_.begin(), positions_.end()).size() == system.nodes()) system.positions = positions_;
    return system;
  }

 private:
  template <class Read>
  void for_each(const Json& owner, const char* key, const char* older_key, const Read& read) {
    const Json* list = member(owner, key, older_key);
    if (list == nullptr) return;
    if (!list->is_array()) refuse("\"{}\" must be a list", key);
    for (std::size_t i = 0; i < list->size(); ++i) {
      source_.throw_if_cancelled();
      try {
        read((*list)[i]);
      } catch (const InputError& error) {
        refuse("{}[{}]: {}", owner.contains(key) ? key : older_key, i, error.what());
      }
    }
  }

  void warn(std::string_view message) {
    if (warnings_.size() < max_warnings) warnings_.push_back(fmt::format("{}: {}", source_.name(), message));
  }

  void add_node(const Json& entry) {
    const std::string id = JsonNode(Json(scalar(entry, "id", "", nullptr)), "its id").name();
    const std::string type = scalar(entry, "type", "", "regular");
    const std::string content = without_blanks(scalar(entry, "content", "spiketrain", ""));
    if (nodes_.contains(id)) refuse("another neuron has the id \"{}\"", printable(id));
    if (type == "regular") {
      const Count spikes = content.empty() ? 0 : whole_number(content, limits::multiplicity, "the content");
      const NodeId neuron = nodes_[id] = builder_.add_node(id, Role::Neuron, spikes);
      for_each(entry, "rules", "", [&](const Json& text) { builder_.add_rule(neuron, rule(text)); });
    } else if (type == "input") {
      add_train(nodes_[id] = builder_.add_node(id, Role::Input), content);
    } else if (type == "output") {
      nodes_[id] = builder_.add_node(id, Role::Output);
    } else {
      refuse("the type must be regular, input or output, not \"{}\"", printable(type));
    }
    if (const Json* position = member(entry, "position")) {
      const JsonNode place(*position, "position");
      positions_.push_back(
          {static_cast<float>(place["x"].number(-1e9, 1e9)), static_cast<float>(place["y"].number(-1e9, 1e9))});
    }
  }

  void add_train(NodeId input, std::string_view digits) {
    for (std::int64_t step = 1; step <= std::ssize(digits); ++step)
      builder_.add_input({step, input, whole_number(digits.substr(step - 1, 1), 9, "each digit of a train")});
  }

  // [E/]C \to P[;d]
  Rule rule(const Json& written) {
    const std::string text = without_blanks(JsonNode(written, "a rule").text(limits::name_length));
    const std::string_view arrow = text.find("\\rightarrow") != std::string::npos ? "\\rightarrow" : "\\to";
    const std::size_t middle = text.find(arrow);
    if (middle == std::string::npos) refuse("the rule \"{}\" has no \\to", printable(text));
    const std::string left = text.substr(0, middle), right = text.substr(middle + arrow.size());
    const std::size_t slash = left.find('/'), semicolon = right.find(';');
    Rule rule{spikes_in(left.substr(slash + 1)), spikes_in(right.substr(0, semicolon))};
    if (slash != std::string::npos) rule.pattern = builder_.pattern(pattern_from_latex(left.substr(0, slash)));
    if (semicolon != std::string::npos) rule.delay = whole_number(right.substr(semicolon + 1), max_delay, "a delay");
    return rule;
  }

  void add_synapse(const Json& entry) {
    const std::string from = scalar(entry, "from", "source", nullptr), to = scalar(entry, "to", "target", nullptr);
    const Count weight = whole_number(without_blanks(scalar(entry, "weight", "label", "1")), max_weight, "the weight");
    const auto source = nodes_.find(from), target = nodes_.find(to);
    if (source == nodes_.end() || target == nodes_.end()) {
      return warn(fmt::format("no neuron has the id \"{}\", so its synapse is left out",
                              printable(source == nodes_.end() ? from : to)));
    }
    builder_.add_synapse(source->second, target->second, weight);
    ++synapses_;
  }

  const Source& source_;
  std::vector<std::string>& warnings_;
  SystemBuilder builder_;
  std::unordered_map<std::string, NodeId> nodes_;
  std::vector<std::array<float, 2>> positions_;
  std::size_t synapses_ = 0;
};

}  // namespace

System read_websnapse(const Source& source, std::vector<std::string>& warnings) {
  try {
    return Reader(source, warnings).read();
  } catch (const InputError& error) {
    refuse("cannot read {}: {}", source.name(), error.what());
  }
}

bool looks_like_websnapse(const std::filesystem::path& file) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(file, missing)) return false;
  std::string start(4096, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return std::ranges::any_of(std::array{"\"neurons\"", "\"synapses\"", "\"nodes\"", "\"edges\""},
                             [&](const char* key) { return start.find(key) != std::string::npos; });
}

}  // namespace rotor::membrane::spiking
