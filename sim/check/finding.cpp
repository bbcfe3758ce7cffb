#include "sim/check/finding.hpp"

#include <algorithm>

namespace rotor::check {
namespace {

struct KindInfo {
  const char* name;
  Verdict verdict;
};

// In the order of Finding::Kind.
constexpr std::array<KindInfo, 12> kinds{{{"mismatch", Verdict::wrong},
                                          {"out_of_bounds", Verdict::unsafe},
                                          {"race", Verdict::unsafe},
                                          {"uninitialised", Verdict::unsafe},
                                          {"misaligned", Verdict::unsafe},
                                          {"assertion", Verdict::wrong},
                                          {"deadlock", Verdict::timed_out},
                                          {"timeout", Verdict::timed_out},
                                          {"crash", Verdict::unsafe},
                                          {"compile_error", Verdict::uncompiled},
                                          {"unbound", Verdict::uncompiled},
                                          {"note", Verdict::right}}};

}  // namespace

const char* name_of(Verdict verdict) {
  return std::array{"right", "wrong", "unsafe", "uncompiled", "timed_out"}.at(static_cast<int>(verdict));
}

const char* name_of(Finding::Kind kind) { return kinds.at(static_cast<int>(kind)).name; }

Verdict verdict_of(const std::vector<Finding>& findings) {
  Verdict gravest = Verdict::right;
  for (const Finding& finding : findings) gravest = std::max(gravest, kinds.at(static_cast<int>(finding.kind)).verdict);
  return gravest;
}

std::string describe(const Site& site) {
  return fmt::format("thread ({}, {}) of block ({}, {})", site.thread.x, site.thread.y, site.block.x, site.block.y);
}

std::string describe(std::string_view array, Cell cell) {
  return fmt::format("{}[{}][{}]", array, cell.row, cell.column);
}

std::string listed(const std::vector<std::string>& items, std::string_view last_word) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i)
    text += (i == 0 ? "" : i + 1 < items.size() ? ", " : fmt::format(" {} ", last_word)) + items[i];
  return text;
}

std::string listed(const std::vector<int>& numbers, std::string_view last_word) {
  std::vector<std::string> items(numbers.size());
  std::ranges::transform(numbers, items.begin(), [](int number) { return std::to_string(number); });
  return listed(items, last_word);
}

}  // namespace rotor::check
