#include <algorithm>

#include "sim/membrane/family.hpp"
#include "support/error.hpp"

namespace rotor::membrane {

extern const Family active_sat, tissue_sat, factorization;

std::span<const Family* const> families() {
  static constexpr const Family* table[] = {&active_sat, &tissue_sat, &factorization};
  return table;
}

const Family& family_named(std::string_view name) {
  const auto found = std::ranges::find(families(), name, &Family::name);
  if (found == families().end()) refuse("there is no family called '{}'", name);
  return **found;
}

std::vector<const InputType*> input_types() {
  std::vector<const InputType*> types;
  for (const Family* family : families()) {
    if (std::ranges::count(types, family->input) == 0) types.push_back(family->input);
  }
  return types;
}

std::vector<const Family*> families_taking(const InputType& type) {
  std::vector<const Family*> found(families().begin(), families().end());
  std::erase_if(found, [&](const Family* family) { return family->input != &type; });
  return found;
}

}  // namespace rotor::membrane
