#include <algorithm>
#include <array>

#include "sim/membrane/specific/blueprint.hpp"

namespace rotor::membrane {
namespace {

using Rules = FactorizationRules;

Count copies(CellView cell, int first_plane, int digits, int subscript) {
  Count count = 0;
  for (int digit = 0; digit < digits; ++digit) count |= Count{cell.slot(first_plane + digit, subscript)} << digit;
  return count;
}

class Factorization final : public Blueprint {
 public:
  explicit Factorization(std::uint64_t number) : number_(number) {
    const FactorPlan plan(number);
    rules_ = {plan.length, plan.x_bits, plan.bits, plan.multiply, plan.compare, plan.erase, plan.output};
  }

  AnyRules rules() const override { return rules_; }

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
    std::ptrdiff_t homeless = rules_.objects(cell) - std::ranges::count(full, true);
    for (std::size_t slot = full.size(); slot-- > 0 && homeless > 0;) {
      homeless -= !full[slot];
      full[slot] = true;
    }
    return full;
  }

  void reset_hub() override { received_ = {}; }
  Offer offer(std::int64_t steps) const override { return {steps < rules_.bits}; }

  bool step_hub(std::int64_t steps, const Tally* cells) override {
    const std::int64_t v = steps - rules_.output;
    if (cells != nullptr && v >= 0 && v < rules_.bits) {
      received_[v] = {cells->moved[Rules::SentZero], cells->moved[Rules::SentOne]};
    }
    return false;
  }

  Charge describe_hub(Contents& hub, Contents& /*environment*/) const override {
    for (int v = 0; v < rules_.bits; ++v) {
      for (const int bit : {0, 1}) hub.add(received_[v][bit], "out", v, bit);
    }
    return Charge::Neutral;
  }

 private:
  std::uint64_t number_;
  Rules rules_;
  std::array<std::array<Count, 2>, word_bits> received_ = {};
};

}  // namespace

std::unique_ptr<Blueprint> factorization_blueprint(std::uint64_t number) {
  return std::make_unique<Factorization>(number);
}

}  // namespace rotor::membrane
