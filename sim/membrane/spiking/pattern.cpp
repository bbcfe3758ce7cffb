#include "sim/membrane/spiking/pattern.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "sim/membrane/limits.hpp"
#include "sim/membrane/source.hpp"
#include "support/error.hpp"

namespace rotor::membrane::spiking {
namespace {

using Lengths = std::vector<Progression>;  // their union
constexpr Count endless = Progression::endless;
constexpr Count max_work = 4'000'000;

Progression only(Count length) { return {length, 1, length}; }
bool is_single(const Progression& lengths) { return lengths.first == lengths.last; }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool includes(const Progression& outer, const Progression& inner) {
  return outer.first <= inner.first && inner.last <= outer.last && (inner.first - outer.first) % outer.step == 0 &&
         (is_single(inner) || inner.step % outer.step == 0);
}

// Over one letter, joining words adds their lengths, in any order.
class Compiler {
 public:
  explicit Compiler(std::string_view text) : text_(text), rest_(text) {}

  Lengths compile() {
    if (text_.size() > limits::name_length) fail("is too long");
    accept('^');
    if (rest_.ends_with('$')) rest_.remove_suffix(1);
    Lengths lengths = alternatives();
    if (!rest_.empty()) fail("closes a bracket that it has not opened");
    return lengths;
  }

 private:
  [[noreturn]] void fail(std::string_view fault) const { refuse("the expression \"{}\" {}", printable(text_), fault); }

  void spend(Count work) {
    if (work > max_work - work_) fail("is too intricate");
    work_ += work;
  }

  Count affine(Count base, Count times, Count step) const {
    if (times != 0 && step > (max_spikes - base) / times) fail("counts past 2^62");
    return base + times * step;
  }

  bool accept(char letter) {
    if (!rest_.starts_with(letter)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  Count number() {
    Count value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc() || value > max_spikes) fail("needs a number after '{', and it cannot hold a variable");
    rest_.remove_prefix(end - rest_.begin());
    return value;
  }

  Lengths alternatives() {
    Lengths all;
    do {
      Lengths sequence{only(0)};
      while (!rest_.empty() && rest_[0] != '|' && rest_[0] != ')') sequence = sum(sequence, quantified());
      all.insert(all.end(), sequence.begin(), sequence.end());
    } while (accept('|'));
    return simplified(std::move(all));
  }

  Lengths atom() {
    if (accept('(')) {
      if (rest_.starts_with("?:")) rest_.remove_prefix(2);
      Lengths inner = alternatives();
      if (!accept(')')) fail("lacks a ')'");
      return inner;
    }
    const char letter = rest_[0];
    if (std::string_view("*+?{[\\").find(letter) != std::string_view::npos)
      fail(fmt::format("has a '{}' where a or '(' should be", letter));
    rest_.remove_prefix(1);
    return letter == 'a' || letter == '.' ? Lengths{only(1)} : Lengths();
  }

  Lengths quantified() {
    Lengths lengths = atom();
    while (true) {
      Count least = 0, most = endless;
      if (accept('{')) {
        most = least = number();
        if (accept(',')) most = rest_.starts_with('}') ? endless : number();
        if (!accept('}') || most < least) fail("has a count that is not like {2}, {2,} or {2,5}");
      } else if (accept('+')) {
        least = 1;
      } else if (accept('?')) {
        most = 1;
      } else if (!accept('*')) {
        return lengths;
      }
      accept('?');  // a reluctant quantifier matches the same whole words
      lengths = repeated(lengths, least, most);
    }
  }

  Lengths simplified(Lengths lengths) {
    std::ranges::sort(lengths, [](const Progression& a, const Progression& b) {
      return std::tuple(a.first, b.last, a.step) < std::tuple(b.first, a.last, b.step);
    });
    Lengths kept;
    for (const Progression& next : lengths) {
      spend(kept.size());
      if (std::ranges::none_of(kept, [&](const Progression& any) { return includes(any, next); })) kept.push_back(next);
    }
    return kept;
  }

  // How many members of `part` must be added to `whole` one at a time. Later ones repeat these, if `whole` is endless.
  static Count members_needed(const Progression& part, const Progression& whole) {
    const Count members = part.last == endless ? endless : (part.last - part.first) / part.step + 1;
    return whole.last == endless ? std::min(members, whole.step / std::gcd(whole.step, part.step)) : members;
  }

  void add_sums(Progression part, Progression whole, Lengths& sums) {
    if (members_needed(whole, part) < members_needed(part, whole)) std::swap(part, whole);
    const Count members = members_needed(part, whole);
    spend(std::min(members, max_work) * 16);
    for (Count i = 0; i < members; ++i) {
      const Count shift = affine(part.first, i, part.step);
      sums.push_back(
          {affine(whole.first, 1, shift), whole.step, whole.last == endless ? endless : affine(whole.last, 1, shift)});
    }
  }

  Lengths sum(const Lengths& left, const Lengths& right) {
    Lengths sums;
    for (const Progression& a : left) {
      for (const Progression& b : right) add_sums(a, b, sums);
    }
    return simplified(std::move(sums));
  }

  Lengths power(Lengths base, Count exponent) {
    Lengths result{only(0)};
    for (; exponent > 0; exponent /= 2) {
      if (exponent % 2 == 1) result = sum(result, base);
      if (exponent > 1) base = sum(base, base);
    }
    return result;
  }

  // (x|y)* is x*y*, and x* is nothing, or one x and any number of its shortest word.
  Lengths star(const Lengths& lengths) {
    Lengths all{only(0)};
    for (Progression each : lengths) {
      if (each.last == 0) continue;
      if (each.first == 0) each.first = each.step;
      if (is_single(each) || each.last == endless || each.step % each.first == 0) {
        Lengths some = sum({each}, {{0, each.first, endless}});
        some.push_back(only(0));
        all = sum(all, is_single(each) ? Lengths{{0, each.first, endless}} : some);
        continue;
      }
      for (Count length = each.first; length <= each.last; length += each.step) all = sum(all, {{0, length, endless}});
    }
    return all;
  }

  Lengths repeated(Lengths lengths, Count least, Count most) {
    if (lengths.size() == 1 && is_single(lengths[0]) && lengths[0].first > 0) {
      const Count length = lengths[0].first;
      return {{affine(0, least, length), length, most == endless ? endless : affine(0, most, length)}};
    }
    const Lengths required = power(lengths, least);
    if (most == endless) return sum(required, star(lengths));
    lengths.push_back(only(0));
    return sum(required, power(lengths, most - least));
  }

  std::string_view text_, rest_;
  Count work_ = 0;
};

}  // namespace

std::vector<Progression> compile_pattern(std::string_view pattern) { return Compiler(pattern).compile(); }

std::string pattern_from_latex(std::string_view latex) {
  constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"\\left", ""}, {"\\right", ""}, {"\\cup", "|"}, {"^{\\ast}", "*"}, {"^\\ast", "*"}, {"^{*}", "*"},
      {"^*", "*"},    {"^{+}", "+"},   {"^+", "+"},    {"*", "*"},        {"+", "+"},      {"a", "a"},
      {"|", "|"},     {"(", "("},      {")", ")"},     {"{", "("},        {"}", ")"}};
  std::string pattern;
  for (std::string_view rest = latex; !rest.empty();) {
    const auto* known = std::ranges::find_if(spellings, [&](const auto& row) { return rest.starts_with(row.first); });
    if (known != std::end(spellings)) {
      pattern += known->second;
      rest.remove_prefix(known->first.size());
      continue;
    }
    const bool braced = rest.starts_with("^{");
    const std::string_view after = rest.substr(braced ? 2 : 1);
    const std::string_view digits = after.substr(0, std::ranges::find_if_not(after, is_digit) - after.begin());
    if (rest[0] != '^' || digits.empty() || (braced && !after.substr(digits.size()).starts_with('}'))) {
      refuse("expected a, a bracket, '|' or a power at \"{}\"", printable(rest));
    }
    pattern += fmt::format("{{{}}}", digits);
    rest = after.substr(digits.size() + (braced ? 1 : 0));
  }
  return pattern;
}

}  // namespace rotor::membrane::spiking
