#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

#include "sim/membrane/families/factorization/rules.hpp"
#include "sim/membrane/family.hpp"
#include "sim/membrane/limits.hpp"
#include "sim/membrane/specific/specific_model.hpp"
#include "support/error.hpp"

namespace rotor::membrane {
namespace {

using Rules = FactorizationRules;

Count copies(CellView cell, int first_plane, int digits, int subscript) {
  Count count = 0;
  for (int digit = 0; digit < digits; ++digit) count |= Count{cell.slot(first_plane + digit, subscript)} << digit;
  return count;
}

Rules rules_for(std::uint64_t number) {
  const int length = static_cast<int>(std::bit_width(number)), x_bits = (length + 1) / 2, bits = x_bits + length - 1;
  const int multiply = bits + length, compare = multiply + 2 + length + x_bits;
  const int erase = compare + 2 + static_cast<int>(std::bit_width(static_cast<unsigned>(length + x_bits - 1)));
  return {length, x_bits, bits, multiply, compare, erase, erase + 1 + bits};
}

class Factorization final : public SpecificModelOf<Rules> {
 public:
  explicit Factorization(std::uint64_t number) : SpecificModelOf(rules_for(number)), number_(number) {}

  std::vector<Word> first_cell() const override {
    std::vector<Word> words(rules_.planes());
    Cell{words.data(), 1}.set_header(Rules::Header{.holds_f = 1, .holds_z = 1, .holds_y = 1});
    for (const int plane : {Rules::U, Rules::C, Rules::M, Rules::E}) words[plane] = low_bits(rules_.bits);
    for (const Rules::Letter letter : {Rules::P, Rules::Q, Rules::A}) {
      std::fill_n(&words[rules_.row(letter, 0)], rules_.x_bits, low_bits(rules_.length - 1));
    }
    words[Rules::N] = number_;
    words[Rules::S] = 1 | (low_bits(rules_.length - 1) & ~low_bits(rules_.x_bits));
    return words;
  }

  void describe_cell(CellView cell, Contents& contents) const override {
    const auto h = cell.header<Rules::Header>();
    const int t = h.clock;
    const auto until = [&](int step) { return std::max(0, step - t); };
    for (int v = 0; v < rules_.bits; ++v) {
      const bool one = cell.slot(Rules::Values, v), erasing = cell.slot(Rules::Erasing, v);
      contents.add(t <= v, "g", v, until(v));
      contents.add(erasing && !one, "Z", v, t - v - 1);
      contents.add(erasing && one, "O", v);
      contents.add(cell.slot(Rules::Digits, v), "D", v, one);
      contents.add(cell.slot(Rules::U, v), "u", v);
      contents.add(cell.slot(Rules::C, v), "c", v, until(rules_.multiply));
      contents.add(cell.slot(Rules::M, v), "m", v, until(rules_.output + v));
      contents.add(cell.slot(Rules::E, v), "e", v, until(rules_.compare + 1));
      contents.add(cell.slot(Rules::N, v), "n", v, until(rules_.compare));
      contents.add(copies(cell, Rules::S, Rules::s_digits, v), "s", v);
      contents.add(copies(cell, Rules::W, Rules::w_digits, v), "w", v);
    }
    for (int i = 0; i < rules_.x_bits; ++i) {
      for (int j = 0; j < rules_.length - 1; ++j) {
        contents.add(cell.slot(rules_.row(Rules::P, i), j), "p", i, j);
        contents.add(cell.slot(rules_.row(Rules::Q, i), j), "q", i, j);
        contents.add(cell.slot(rules_.row(Rules::A, i), j), "a", i, j, until(rules_.multiply));
        contents.add(cell.slot(rules_.row(Rules::B, i), j), "b", i, j);
      }
    }
    contents.add(h.holds_f, "f", until(rules_.compare));
    contents.add(h.holds_z, "z", until(rules_.compare + 1));
    contents.add(h.holds_y, "y", until(rules_.erase));
    contents.add(h.holds_k, "k", +h.k);
    contents.add(h.bad, "bad");
  }

  // The objects that are counted and not kept in a slot of their own (s, w, bad, k and the like) take the place of one
  // that they used up, as no rule makes more objects than it takes.
  std::vector<bool> slots(CellView cell) const override {
    std::vector<Word> first = first_cell();
    const CellView initial{first.data(), 1};
    std::vector<bool> full;
    for (int plane = Rules::U; plane < rules_.planes(); ++plane) {
      for (Word left = plane == Rules::S ? 0 : initial.get(plane); left != 0; left &= left - 1) {
        full.push_back((cell.get(plane) & lowest_bit(left)) != 0);
      }
    }
    full.resize(rules_.objects(initial));
    std::ptrdiff_t unplaced = rules_.objects(cell) - std::ranges::count(full, true);
    for (std::size_t slot = full.size(); slot-- > 0 && unplaced > 0;) {
      unplaced -= !full[slot];
      full[slot] = true;
    }
    return full;
  }

  void reset_root() override { received_ = {}; }
  Broadcast broadcast(std::int64_t steps) const override { return {steps < rules_.bits}; }

  bool step_root(std::int64_t steps, const StepTotals* cells) override {
    const std::int64_t v = steps - rules_.output;
    if (cells != nullptr && v >= 0 && v < rules_.bits) {
      received_[v] = {cells->moved[Rules::SentZero], cells->moved[Rules::SentOne]};
    }
    return false;
  }

  Charge describe_root(Contents& root, Contents& /*environment*/) const override {
    for (int v = 0; v < rules_.bits; ++v) {
      for (const int bit : {0, 1}) root.add(received_[v][bit], "out", v, bit);
    }
    return Charge::Neutral;
  }

 private:
  std::uint64_t number_;
  std::array<std::array<Count, 2>, word_bits> received_ = {};
};

Input parse_number(std::string_view text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  if (text.find(',') != std::string_view::npos)
    refuse("write the number to factor without a comma, not '{}'", printable(text));
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc() && end == text.end() && number >= limits::min_number && number <= limits::max_number)
    return number;
  refuse("the number to factor must be a whole number from {} to {}, not '{}'", limits::min_number, limits::max_number,
         printable(text));
}

std::uint64_t number_of(const Input& input) { return std::get<std::uint64_t>(input); }

const InputType number_input{.name = "Number",
                             .question = "What are its factors?",
                             .field = {"Number to factor", "A whole number from 4 up. Enter loads it.", "15"},
                             .examples = {"15", "143", "8051", "60491"},
                             .example_tip = "A product of two primes",
                             .note =
                                 "Each membrane multiplies one pair of numbers. This is Rotor's own family with "
                                 "minimal cooperation, not the published one.",
                             .progress_meaning = "a pair of factors",
                             .flag = "--factor",
                             .flag_help = "Factor this number",
                             .size_flag = {"--factor", "Run every engine on these numbers, not the usual set",
                                           limits::min_number, limits::max_number},
                             .answer_keys = {"factors", "factor_pairs"},
                             .parse = parse_number,
                             .to_text = [](const Input& input) { return std::to_string(number_of(input)); },
                             .title = [](const Input& input) { return fmt::format("Factors of {}", number_of(input)); },
                             .of_size = [](std::uint64_t number) -> Input { return number; }};

void plan(Problem& problem) {
  const Rules rules = rules_for(number_of(problem.input));
  problem.divisions = rules.bits;
  problem.stages = {{"generate", rules.bits, "every membrane divides on each bit of x and y"},
                    {"erase", rules.multiply, "zero bits erase their rows of p and columns of q"},
                    {"multiply", rules.compare, "the partial products become w, and pairs of w carry"},
                    {"compare", rules.erase, "the product cancels against the number; what is left is bad"},
                    {"delete", rules.output, "bad membranes delete their bits"},
                    {"output", rules.output + rules.bits, "the others send their bits to the skin"}};
  problem.progress = {.goal = 1, .decided_from = rules.compare + 2};
  problem.mark("bad", 0);
  for (int v = 0; v <= rules.bits; ++v) problem.mark(fmt::format("k{{{}}}", v), 0);
}

Candidate candidate(const Problem& problem, const Engine& engine, std::size_t index) {
  if (divisions_so_far(engine) < problem.divisions) return {};
  const auto [y, x] =
      std::div(static_cast<std::int64_t>(index - 1), std::int64_t{1} << rules_for(number_of(problem.input)).x_bits);
  return {fmt::format("{} × {}", x, y), fmt::format("{}×{}", x, y), {x, y}};
}

// The skin mixes the bits of all the pairs, so they are read from the membranes that sent them.
Answer answer(const Problem& problem, const Engine& engine) {
  std::vector<std::size_t> solutions = find_solutions(problem, engine, SIZE_MAX);
  std::ranges::reverse(solutions);  // the last had the largest y, so the smallest x
  std::vector<Numbers> pairs;
  std::vector<std::string> products;
  for (const std::size_t index : solutions) {
    const Candidate pair = candidate(problem, engine, index);
    pairs.push_back(pair.numbers);
    products.push_back(pair.words);
  }
  const std::uint64_t number = number_of(problem.input);
  const decltype(Answer::values) values{{"factors", pairs.empty() ? Numbers() : pairs[0]}, {"factor_pairs", pairs}};
  if (pairs.empty()) return {fmt::format("{} is prime", number), "no membrane found a pair of factors", values};
  const std::string others = fmt::format("also {}", fmt::join(products.begin() + 1, products.end(), ", "));
  return {fmt::format("{} = {}", number, products[0]), pairs.size() == 1 ? "the only pair of factors" : others, values,
          solutions[0]};
}

}  // namespace

extern const Family factorization{
    .name = "factor",
    .title = "Factorization",
    .summary = "Try every pair of factors at once",
    .model_file = "factorization/factorization.pli",
    .input = &number_input,
    .independent_membranes = true,
    .benchmarks = {{60491}},
    .main_module = [](const Input& input) { return fmt::format("call factor({});", number_of(input)); },
    .plan = plan,
    .answer = answer,
    .candidate = candidate,
    .specific_model = make_specific_model<Factorization, std::uint64_t>};

}  // namespace rotor::membrane
