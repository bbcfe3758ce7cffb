#include "sim/check/source/binding.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "support/error.hpp"

namespace rotor::check {
namespace {
using cardiac::Parameters;

struct Spelling {
  const char* name;
  std::vector<std::string_view> forms;  // in lower case, with no underscores
  cardiac::ParameterInfo::Member member = nullptr;
};

// In the order of Quantity. The grid is square, so n and m are one.
const std::vector<Spelling> spellings{
    {"E", {"e", "enew", "enext", "eout", "newe", "nexte"}},
    {"E_prev", {"eprev", "eprevious", "eprv", "epre", "ep", "eold", "ein", "preve", "previouse", "olde"}},
    {"R", {"r"}},
    {"n", {"n", "m", "nx", "ny", "rows", "cols", "columns"}},
    {"pitch", {"pitch", "stride", "ld", "lda"}},
    {"bx", {"bx", "blockx", "blocksizex", "blockdimx", "blockwidth"}},
    {"by", {"by", "blocky", "blocksizey", "blockdimy", "blockheight"}},
    {"block_size", {"blocksize", "bs", "tilesize"}},
    {"dx", {"dx", "dy"}},
    {"alpha", {"alpha"}},
    {"dt", {"dt"}},
    {"d", {"d"}, &Parameters::d},
    {"kk", {"kk", "k"}, &Parameters::kk},
    {"a", {"a"}, &Parameters::a},
    {"b", {"b"}, &Parameters::b},
    {"epsilon", {"epsilon", "eps"}, &Parameters::epsilon},
    {"M1", {"m1", "mu1"}, &Parameters::m1},
    {"M2", {"m2", "mu2"}, &Parameters::m2}};

constexpr std::array<std::string_view, 17> affixes{"",  "d", "dev", "device", "gpu", "cuda", "g",   "c",    "h",
                                                   "p", "v", "my",  "const",  "1d",  "flat", "ptr", "array"};

}  // namespace

const char* name_of(Quantity quantity) { return spellings.at(static_cast<int>(quantity)).name; }

cardiac::ParameterInfo::Member member_for(Quantity quantity) {
  return quantity < Quantity::number ? spellings[static_cast<int>(quantity)].member : nullptr;
}

std::optional<Quantity> quantity_named(std::string_view name, bool is_pointer) {
  std::string plain;
  for (const unsigned char letter : name) {
    if (letter != '_') plain += static_cast<char>(std::tolower(letter));
  }
  for (const std::string_view suffix : affixes) {
    for (const std::string_view prefix : affixes) {
      if (plain.size() <= prefix.size() + suffix.size() || !plain.starts_with(prefix) || !plain.ends_with(suffix))
        continue;
      // `db` and `pa` are names of their own, where `d_b` and `dR` are not.
      const bool bare = prefix.size() + suffix.size() == 0;
      if (!bare && !is_pointer && name.find('_') == std::string_view::npos) continue;
      const std::string core = plain.substr(prefix.size(), plain.size() - prefix.size() - suffix.size());
      for (int i = 0; i < std::ssize(spellings); ++i) {
        if (is_array(Quantity(i)) == is_pointer && std::ranges::count(spellings[i].forms, core) != 0)
          return Quantity(i);
      }
    }
  }
  return {};
}

Meaning parse_binding(const std::string& name, const std::string& value) {
  for (const bool is_pointer : {true, false}) {
    if (const auto quantity = quantity_named(value, is_pointer)) return {*quantity};
  }
  double number = 0;
  const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
  if (error == std::errc() && *end == '\0' && std::abs(number) < 1e18) return {Quantity::number, number};
  std::vector<std::string> names(spellings.size());
  std::ranges::transform(spellings, names.begin(), &Spelling::name);
  refuse("--bind {}={}: give a number, or one of {}", name, value, fmt::join(names, ", "));
}

}  // namespace rotor::check
