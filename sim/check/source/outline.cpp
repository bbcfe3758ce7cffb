#include "sim/check/source/outline.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "sim/check/limits.hpp"

namespace rotor::check {
namespace {

Parameter parameter_of(Tokens tokens, std::size_t number) {
  tokens = split(tokens, "=").front();
  Parameter parameter{fmt::format("#{}", number)};
  const auto brackets = std::ranges::find(tokens, "[", &Token::text);
  parameter.pointer_depth =
      static_cast<int>(std::ranges::count(tokens, "*", &Token::text) + std::ranges::count(tokens, "[", &Token::text));
  if (brackets - tokens.begin() > 1 && brackets[-1].is_name()) parameter.name = brackets[-1].text;
  return parameter;
}

class OutlineReader {
 public:
  explicit OutlineReader(Tokens tokens) : tokens_(tokens) {
    for (std::size_t i = 1; i < tokens.size(); ++i) i = read_values(i);
    constexpr std::size_t max_launches = 1000;
    for (std::size_t i = 1; i < tokens.size(); ++i) {
      if (reads(i, {"(", "(", "global", ")"}) && outline.kernels.size() <= max_kernels) read_kernel(i);
      if (reads(i, {"<", "<", "<"}) && outline.launches.size() < max_launches) read_launch(i);
    }
  }

  Outline outline;

 private:
  bool reads(std::size_t at, std::initializer_list<std::string_view> words) const {
    return at + words.size() <= tokens_.size() && std::equal(words.begin(), words.end(), tokens_.begin() + at);
  }
  Tokens inside(std::size_t open) const { return tokens_.subspan(open + 1, closing_bracket(tokens_, open) - open - 1); }

  // The name before `end`, past any template arguments.
  const Token& name_before(std::size_t end) const {
    std::size_t at = end - 1;
    for (int depth = 0; at > 0 && (depth > 0 || tokens_[at] == ">"); --at)
      depth += tokens_[at] == ">" ? 1 : tokens_[at] == "<" ? -1 : 0;
    return tokens_[at];
  }

  void read_kernel(std::size_t attribute) {
    std::size_t open = attribute;
    while (open < tokens_.size() && (tokens_[open] != "(" || tokens_[open - 1] == "__attribute__"))
      open = tokens_[open] == "(" ? closing_bracket(tokens_, open) + 1 : open + 1;
    if (open >= tokens_.size() || !reads(closing_bracket(tokens_, open), {")", "{"})) return;
    const Token& name = name_before(open);
    KernelDefinition kernel{std::string(name.text), name.line};
    for (std::size_t i = attribute; i-- > 0 && tokens_[i] != ";" && tokens_[i] != "}" && tokens_[i] != "{";)
      kernel.is_template |= tokens_[i] == "template";
    for (const Tokens part : split(inside(open), ",")) {
      if (!part.empty() && text_of(part) != "void")
        kernel.parameters.push_back(parameter_of(part, kernel.parameters.size() + 1));
    }
    outline.kernels.push_back(std::move(kernel));
  }

  void read_launch(std::size_t open) {
    constexpr std::size_t longest = 200;
    std::size_t close = open + 3;
    while (close < open + longest && !reads(close, {">", ">", ">"})) ++close;
    if (close == open + longest) return;
    const std::vector<Tokens> shape = split(tokens_.subspan(open + 3, close - open - 3), ",");
    if (shape.size() < 2) return;
    outline.launches.push_back(
        {std::string(name_before(open).text), shape_of(shape[0]) == cardiac::BlockShape{1, 1}, shape_of(shape[1])});
  }

  // A name that is given two values has none that can be relied on.
  void note_value(std::string_view name, Tokens value) {
    const auto [known, fresh] = values_.try_emplace(name, value);
    if (!fresh && !std::ranges::equal(known->second, value, {}, &Token::text, &Token::text)) known->second = {};
  }

  // Keeps what a dim3 or a constant is declared with, and returns how far it has read.
  std::size_t read_values(std::size_t at) {
    constexpr std::size_t longest = 200;
    if (tokens_[at] == "dim3" || (tokens_[at] == "int" && tokens_[at - 1].text.starts_with("const"))) {
      const Tokens list = split(tokens_.subspan(at + 1, std::min(longest, tokens_.size() - at - 1)), ";").front();
      const bool initialised = list.size() > 2 && (list[1] == "=" || list[1] == "(" || list[1] == "{");
      if (!initialised || list.size() == longest) return at;
      for (const Tokens part : split(list, ",")) {
        if (part.size() < 3) continue;
        note_value(part[0].text, part[1] == "=" ? part.subspan(2) : part.subspan(2, part.size() - 3));
      }
      return at + list.size();
    }
    const bool assigned = reads(at + 1, {"="}) && !reads(at + 2, {"="});
    const bool member_assigned = reads(at + 1, {"."}) && (reads(at + 3, {"="}) || reads(at + 4, {"="}));
    if (assigned || member_assigned) note_value(tokens_[at].text, {});
    return at;
  }

  std::optional<cardiac::BlockShape> shape_of(Tokens tokens) const {
    if (tokens.size() == 1 && values_.contains(tokens[0].text)) tokens = values_.at(tokens[0].text);
    if (tokens.size() > 3 && tokens[0] == "dim3") tokens = tokens.subspan(2, tokens.size() - 3);
    const std::vector<Tokens> sides = split(tokens, ",");
    const int width = value_of(sides[0]), height = sides.size() > 1 ? value_of(sides[1]) : 1;
    if (std::min(width, height) < 1 || width * height > cardiac::BlockShape::max_threads) return {};
    return cardiac::BlockShape{width, height};
  }

  // Of a sum of numbers and constants, or 0.
  int value_of(Tokens tokens, int depth = 0) const {
    constexpr int max_depth = 4;
    if (tokens.empty() || depth > max_depth) return 0;
    if (tokens.size() > 2 && tokens[0] == "(" && closing_bracket(tokens, 0) + 1 == tokens.size())
      return value_of(tokens.subspan(1, tokens.size() - 2), depth + 1);
    int sum = 0;
    if (tokens.size() > 1) {
      for (const Tokens term : split(tokens, "+")) {
        const int value = term.size() < tokens.size() ? value_of(term, depth + 1) : 0;
        if (value == 0) return 0;
        sum += value;
      }
    } else if (values_.contains(tokens[0].text)) {
      sum = value_of(values_.at(tokens[0].text), depth + 1);
    } else {
      std::from_chars(tokens[0].text.begin(), tokens[0].text.end(), sum);
    }
    return sum <= cardiac::BlockShape::max_threads ? sum : 0;
  }

  Tokens tokens_;
  std::map<std::string_view, Tokens> values_;
};

}  // namespace

Outline outline_of(Tokens tokens) { return OutlineReader(tokens).outline; }

}  // namespace rotor::check
