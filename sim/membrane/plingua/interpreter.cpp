#include "sim/membrane/plingua/interpreter.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <functional>
#include <set>
#include <unordered_map>
#include <utility>

#include "sim/membrane/limits.hpp"
#include "sim/membrane/plingua/tokens.hpp"
#include "sim/membrane/plingua/value.hpp"
#include "sim/membrane/split_mix.hpp"
#include "support/text.hpp"

namespace rotor::membrane::plingua {
namespace {

using Kind = Expression::Kind;

// Recursion and nesting multiply, so their product has its own bound, well within a thread's stack.
constexpr int max_evaluation_depth = 1500;

// The comment that begins at `offset`, after any spaces.
std::string comment_at(const Source& source, std::size_t offset) {
  const std::string_view rest = trimmed(source.text().substr(offset, limits::name_length));
  const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
  if (!line.starts_with("//") && !line.starts_with("/*")) return {};
  return printable(trimmed(line.substr(0, line.find("*/", 2)).substr(2)), limits::name_length);
}

class Interpreter {
 public:
  Interpreter(const Source& source, const Program& program, const ModelSettings& settings, Builder& builder)
      : source_(source),
        program_(program),
        settings_(settings),
        builder_(builder),
        random_(settings.seed, UINT64_MAX) {}

  std::vector<Variable> run() {
    const auto main = program_.modules.find("main");
    if (main == program_.modules.end()) source_.refuse_at(0, "the file has no module called main");
    frames_.emplace_back();
    perform(program_.globals, 0);
    located(main->second.offset, [&] { call(main->second, {}); });
    for (const auto& [name, value] : settings_.values) {
      if (!used_settings_.contains(name)) refuse("{} has no variable called {}", source_.name(), printable(name));
    }
    return std::move(variables_);
  }

 private:
  struct Frame {
    std::unordered_map<std::string, Value> variables;
    std::optional<Value> returned;
  };

  // Does one piece of work within the limits, and gives its errors a place.
  template <class Work>
  std::invoke_result_t<Work> located(unsigned offset, const Work& work) {
    source_.throw_if_cancelled();
    struct Leave {
      int& depth;
      ~Leave() { --depth; }
    } const leave{++depth_};
    try {
      if (depth_ > max_evaluation_depth) fail("this recursion is nested too deeply");
      expect_steps(0);
      ++steps_;
      return work();
    } catch (const EvaluationError& error) {
      source_.refuse_at(offset, error.what());
    } catch (const LimitReached& limit) {
      source_.refuse_at(offset, limit.what());
    }
  }

  void expect_steps(double count) const {
    const auto earned = static_cast<std::int64_t>(builder_.rules()) * limits::generator_steps_per_rule;
    if (static_cast<double>(steps_ - earned) + count <= limits::generator_steps) return;
    fail("building the system goes past the limit of {} operations", limits::generator_steps);
  }

  // "x{1,2}"
  std::string to_text(const Expression& name) {
    std::string text(name.text);
    char separator = '{';
    for (const Expression& index : name.operands) {
      text += std::exchange(separator, ',');
      text += located(index.offset, [&] { return to_text(evaluate(index), "an index"); });
      if (text.size() >= limits::name_length) {
        fail("a name is longer than the limit of {} characters", limits::name_length);
      }
    }
    return name.operands.empty() ? text : text + '}';
  }

  static std::string to_text(const Value& value, std::string_view what) {
    if (value.type == Value::Type::Text) return printable(value.text, limits::name_length);
    return std::to_string(value.as_whole(what));
  }

  std::optional<Value> setting_of(const std::string& name) {
    const auto found = settings_.values.find(name);
    if (found == settings_.values.end()) return std::nullopt;
    used_settings_.insert(name);
    return Value{found->second == std::floor(found->second) ? Value::Type::Integer : Value::Type::Real, found->second};
  }

  Value look_up(const std::string& name) {
    for (const Frame* frame : {&frames_.back(), &frames_.front()}) {
      if (const auto found = frame->variables.find(name); found != frame->variables.end()) return found->second;
    }
    if (std::optional<Value> given = setting_of(name)) return *given;
    fail("the variable '{0}' has no value here; give it one in the file, or with --set {0}=VALUE", name);
  }

  bool holds(const Expression& condition) { return evaluate(condition).as_number() != 0; }

  Value evaluate(const Expression& expression) {
    return located(expression.offset, [&]() -> Value {
      const std::vector<Expression>& operands = expression.operands;
      switch (expression.kind) {
        case Kind::Integer:
          return Value::integer(expression.number);
        case Kind::Real:
          return {Value::Type::Real, expression.number};
        case Kind::String:
          return {Value::Type::Text, 0, std::string(expression.text)};
        case Kind::Name:
          return look_up(to_text(expression));
        case Kind::Unary:
          return apply_unary(expression.text, evaluate(operands[0]));
        case Kind::Choice:
          return evaluate(operands[holds(operands[0]) ? 1 : 2]);
        case Kind::Call:
          return call(expression);
        case Kind::Binary:
          break;
      }
      if (expression.text == "&&") return Value::integer(holds(operands[0]) && holds(operands[1]));
      if (expression.text == "||") return Value::integer(holds(operands[0]) || holds(operands[1]));
      const Value left = evaluate(operands[0]);
      return apply_binary(expression.text, left, evaluate(operands[1]), program_.version5);
    });
  }

  Value call(const Expression& call) {
    std::vector<Value> arguments;
    arguments.reserve(call.operands.size());
    for (const Expression& operand : call.operands) arguments.push_back(evaluate(operand));
    const std::string name = lower_case(call.text);
    if (const auto module = program_.modules.find(name); module != program_.modules.end()) {
      return this->call(module->second, arguments);
    }
    if (name == "random" && program_.type == SystemType::Probabilistic && arguments.size() == 1) {
      const std::int64_t bound = arguments[0].as_whole("the argument of random");
      if (bound < 1) fail("random needs a number from 1, not {}", bound);
      return Value::integer(static_cast<double>(random_.next() % bound));
    }
    if (std::optional<Value> result = apply_function(name, arguments)) return *result;
    fail("there is no module called '{}'", call.text);
  }

  Value call(const Module& module, const std::vector<Value>& arguments) {
    if (!module.error.empty()) throw InputError(module.error);
    if (arguments.size() != module.parameters.size()) {
      fail("this module takes {} argument(s), not {}", module.parameters.size(), arguments.size());
    }
    if (frames_.size() > limits::recursion) {
      fail("modules call each other deeper than the limit of {}", limits::recursion);
    }
    Frame& frame = frames_.emplace_back();
    for (std::size_t i = 0; i < arguments.size(); ++i)
      frame.variables[std::string(module.parameters[i])] = arguments[i];
    perform(module.body, module.offset);
    Value result = frame.returned.value_or(Value());
    frames_.pop_back();
    return result;
  }

  bool has_returned() const { return frames_.back().returned.has_value(); }

  void execute(const Statement& statement) {
    located(statement.offset, [&] {
      expect_rules(statement.ranges, rules_each_time(statement));
      for_ranges(statement.ranges, statement.ranges.size(), [&] {
        if (!meets_conditions(statement.ranges)) return;
        std::visit([&](const auto& action) { perform(action, statement.offset); }, statement.action);
      });
    });
  }

  std::pair<std::int64_t, std::int64_t> bounds(const Range& range) {
    const auto whole = [](double bound) { return Value::integer(bound).as_whole("the bound of a range"); };
    const double low = evaluate(range.low).as_snapped(), high = evaluate(range.high).as_snapped();
    return {whole(range.skips_low ? std::floor(low) + 1 : std::ceil(low)),
            whole(range.skips_high ? std::ceil(high) - 1 : std::floor(high))};
  }

  // Loops over the first `count` ranges, the last of them outermost.
  void for_ranges(std::span<const Range> ranges, std::size_t count, const std::function<void()>& body) {
    while (count > 0 && ranges[count - 1].variable.empty()) --count;
    if (count == 0) return body();
    const Range& range = ranges[count - 1];
    const auto [low, high] = bounds(range);
    expect_steps(static_cast<double>(high - low));
    const std::string variable(range.variable);
    for (std::int64_t value = low; value <= high && !has_returned(); ++value) {
      frames_.back().variables[variable] = Value::integer(static_cast<double>(value));
      located(range.low.offset, [&] { for_ranges(ranges, count - 1, body); });
    }
    if (!program_.version5) frames_.back().variables.erase(variable);
  }

  bool meets_conditions(std::span<const Range> ranges) {
    return std::ranges::all_of(ranges, [&](const Range& range) {
      if (!range.variable.empty()) return true;
      const Value left = evaluate(range.low);
      return apply_binary("<>", left, evaluate(range.high), program_.version5).number != 0;
    });
  }

  // The rules that a statement makes for certain, each time round its ranges.
  static double rules_each_time(const Statement& statement) {
    const auto is_rule = [](const Statement& any) { return std::holds_alternative<RuleSyntax>(any.action); };
    const Block* block = std::get_if<Block>(&statement.action);
    if (const auto* network = std::get_if<SetNetwork>(&statement.action)) return network->labels.empty() ? 0 : 1;
    if (block == nullptr) return is_rule(statement) ? 1 : 0;
    if (!std::ranges::all_of(block->statements, is_rule)) return 0;
    return static_cast<double>(
        std::ranges::count_if(block->statements, [](const Statement& rule) { return rule.ranges.empty(); }));
  }

  // Counts ahead, to refuse too many rules before any is stored.
  void expect_rules(std::span<const Range> ranges, double each_time) {
    if (ranges.empty() || each_time == 0) return;
    std::vector<std::pair<std::string, Value>> hidden;
    auto& variables = frames_.back().variables;
    for (const Range& range : ranges) {
      if (const auto found = variables.find(std::string(range.variable)); found != variables.end()) {
        hidden.emplace_back(*found);
      }
    }
    double count = 0;
    const auto add = [&](std::int64_t times) {
      builder_.expect_rules(count += each_time * static_cast<double>(times));
    };
    // Conditions are left out: they seldom drop many, and testing them takes as long as making the rules.
    while (!ranges.empty() && ranges[0].variable.empty()) ranges = ranges.subspan(1);
    if (!ranges.empty()) {
      for_ranges(ranges.subspan(1), ranges.size() - 1, [&] {
        const auto [low, high] = bounds(ranges[0]);
        add(std::max<std::int64_t>(0, high - low + 1));
      });
    }
    for (auto& [name, value] : hidden) variables[name] = std::move(value);
  }

  void perform(const Block& block, unsigned /*offset*/) {
    for (const Statement& statement : block.statements) {
      if (!has_returned()) execute(statement);
    }
  }

  // Version 4's `let` always makes a local variable; version 5 assigns to a global one if there is no other.
  void perform(const Assignment& assignment, unsigned /*offset*/) {
    const std::string name = to_text(assignment.target);
    const std::optional<Value> given = setting_of(name);
    Value value = given ? *given : evaluate(assignment.value);
    // So that a variable of a version 5 file that was written as 0.5 does not divide as a whole number when set to 1.
    if (given && assignment.value.kind == Kind::Real) value.type = Value::Type::Real;
    note_variable(name, value, assignment);
    auto &locals = frames_.back().variables, &globals = frames_.front().variables;
    auto& scope = program_.version5 && !locals.contains(name) && globals.contains(name) ? globals : locals;
    scope[name] = std::move(value);
    std::size_t variables = 0;
    for (const Frame& frame : frames_) variables += frame.variables.size();
    if (variables > limits::names) fail("this goes past the limit of {} variables", limits::names);
  }

  void note_variable(const std::string& name, const Value& value, const Assignment& assignment) {
    constexpr std::size_t max_indexed = 1000;  // tables can have 100,000 entries
    const Kind kind = assignment.value.kind;
    const bool plain = kind == Kind::Integer || kind == Kind::Real || kind == Kind::String;
    if (!plain || assignment.end == 0 || frames_.size() > 2) return;
    if (!assignment.target.operands.empty() && variables_.size() >= max_indexed) return;
    const auto [entry, added] = variable_indices_.try_emplace(name, variables_.size());
    if (added) variables_.emplace_back();
    variables_[entry->second] = {name, value.number, kind == Kind::Integer,
                                 value.type == Value::Type::Text ? std::optional(value.text) : std::nullopt,
                                 comment_at(source_, assignment.end)};
  }

  void perform(const SetNetwork& set, unsigned offset) {
    labels_.clear();
    for (const LabelSyntax& label : set.labels) labels_.push_back(ground(label));
    std::vector<std::int64_t> numbers;
    numbers.reserve(set.numbers.size());
    for (const Expression& number : set.numbers) numbers.push_back(evaluate(number).as_whole("this value"));
    builder_.set_network(set.part, labels_, numbers, offset);
  }

  void perform(const Evaluation& evaluation, unsigned /*offset*/) { evaluate(evaluation.call); }

  void perform(const Branch& branch, unsigned offset) {
    perform(holds(branch.condition) ? branch.then : branch.otherwise, offset);
  }

  void perform(const Loop& loop, unsigned offset) {
    if (loop.runs_once_first) perform(loop.body, offset);
    while (!has_returned() && (!loop.condition || holds(*loop.condition))) perform(loop.body, offset);
  }

  void perform(const Return& result, unsigned /*offset*/) {
    Value value = result.value ? evaluate(*result.value) : Value();
    frames_.back().returned = std::move(value);
  }

  void perform(const SetStructure& structure, unsigned offset) {
    const Brackets tree = ground(structure.tree);
    if (structure.parent) return builder_.add_children(ground(*structure.parent), tree);
    builder_.set_structure(tree, offset);
  }

  void perform(const SetObjects& set, unsigned offset) {
    const Label label = ground(set.label);
    const Label environment = set.environment ? ground(*set.environment) : none;
    builder_.set_objects(label, environment, ground_outside(set.objects), set.adds, offset);
  }

  void perform(const RuleSyntax& rule, unsigned offset) {
    WrittenRule written{.left_outside = ground_outside(rule.left_outside), .left = ground(rule.left)};
    if (rule.priority) written.priority = evaluate(*rule.priority).as_whole("a priority");
    written.two_way = rule.two_way;
    written.pattern = rule.pattern;
    if (rule.parameter) written.parameter = evaluate(*rule.parameter).as_number();
    for (const MembraneSyntax& result : rule.right) written.right.push_back(ground(result));
    for (const MultisetSyntax& part : rule.right_outside) {
      written.has_right_outside |= part.written;
      for (const Item& item : ground_outside(part)) written.right_outside.push_back(item);
    }
    written.right_outside = normalised(std::move(written.right_outside));
    builder_.add_rule(std::move(written), offset);
  }

  Label ground(const LabelSyntax& label) {
    return located(label.value.offset, [&] {
      return builder_.label(label.computed ? to_text(evaluate(label.value), "a label") : to_text(label.value));
    });
  }

  Item ground(const ObjectSyntax& object) {
    const double copies = object.copies ? std::trunc(evaluate(*object.copies).as_snapped()) : 1;
    if (copies < 0) fail("an object cannot have {} copies", copies);
    const auto count = static_cast<Count>(Value::integer(copies).as_whole("the number of copies"));
    std::string name;
    for (const Expression& part : object.parts) {
      if (!name.empty()) name += '.';
      name += to_text(part);
      if (name.size() > limits::name_length) fail("this string object is too long");
    }
    return {builder_.symbol(object.is_string ? fmt::format("<{}>", name) : name), count};
  }

  Multiset ground(const MultisetSyntax& set) {
    std::vector<Item> items;
    items.reserve(set.objects.size());
    for (const ObjectSyntax& object : set.objects) {
      items.push_back(located(object.parts[0].offset, [&] { return ground(object); }));
    }
    return normalised(std::move(items));
  }

  Multiset ground_outside(const MultisetSyntax& set) {
    if (set.dissolves) fail("@d belongs inside the brackets on the right of a rule");
    return ground(set);
  }

  Brackets ground(const MembraneSyntax& membrane) {
    return located(membrane.offset, [&] {
      Brackets brackets{membrane.label ? ground(*membrane.label) : none, membrane.charge, ground(membrane.objects),
                        membrane.objects.dissolves};
      if (membrane.environment) brackets.environment = ground(*membrane.environment);
      for (const MembraneSyntax& child : membrane.children) brackets.children.push_back(ground(child));
      return brackets;
    });
  }

  const Source& source_;
  const Program& program_;
  const ModelSettings& settings_;
  Builder& builder_;
  SplitMix random_;
  std::set<std::string> used_settings_;
  std::vector<Variable> variables_;
  std::unordered_map<std::string, std::size_t> variable_indices_;
  std::vector<Label> labels_;  // kept between statements to save allocating it
  std::deque<Frame> frames_;   // the first holds the globals
  std::int64_t steps_ = 0;
  int depth_ = 0;
};

}  // namespace

std::vector<Variable> run_program(const Source& source, const Program& program, const ModelSettings& settings,
                                  Builder& builder) {
  return Interpreter(source, program, settings, builder).run();
}

}  // namespace rotor::membrane::plingua
