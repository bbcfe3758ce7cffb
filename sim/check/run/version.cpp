#include "sim/check/run/version.hpp"

#include <algorithm>
#include <random>

namespace rotor::check {

const UserKernel& Version::main_kernel() const {
  const auto main = std::ranges::find(launches, false, &Launch::fills_ghosts);
  return *(main != launches.end() ? *main : launches.back()).kernel;
}

std::vector<std::string> Version::kernel_names() const {
  std::vector<std::string> names(launches.size());
  std::ranges::transform(launches, names.begin(), [](const Launch& launch) { return launch.kernel->name; });
  return names;
}

bool Version::uses(Quantity quantity) const {
  return std::ranges::any_of(launches, [&](const Launch& launch) { return launch.kernel->uses(quantity); });
}

cardiac::KernelLayout Version::layout(BlockShape shape) const {
  const UserKernel& main = main_kernel();
  const int halo = main.code.shared_variables.empty() ? 0 : 1;
  const int overlap = std::ranges::count(launches, Coverage::inner, &Launch::coverage) > 0 ? 2 : 0;
  cardiac::KernelLayout layout{{main.code.file},
                               halo > 0 ? "tile" : "block",
                               std::max(shape.width - overlap, 1),
                               std::max(shape.height - overlap, 1),
                               halo,
                               halo};
  layout.values_moved = 0;
  for (const Launch& launch : launches) layout.values_moved += launch.arrays_moved;
  layout.main_text = std::make_shared<const std::string>(program->text_of(main.code.file));
  return layout;
}

std::string Version::text() const {
  std::string all;
  for (const Launch& launch : launches) {
    const std::vector<Token> tokens = tokenize(program->text_of(launch.kernel->code.file));
    all += fmt::format("{}{}\n", all.empty() ? "" : "\n", text_of(definition_in(tokens, *launch.kernel)));
  }
  return all;
}

double Version::tolerance() const {
  const bool rounds =
      std::ranges::any_of(launches, [](const Launch& launch) { return launch.kernel->rounds_to_float; });
  return precision() == cardiac::Precision::f32 || rounds ? 5e-6 : 1e-12;
}

cardiac::Scheme random_scheme(const Version& version, int n, std::uint64_t seed) {
  std::mt19937_64 bits(seed);
  const auto between = [&](double low, double high) {
    return std::lerp(low, high, static_cast<double>(bits() >> 11) * 0x1p-53);
  };
  cardiac::Parameters parameters;
  // No two ranges overlap where cardiacsim's values are equal or close, so that one is never taken for another.
  const std::array<std::tuple<Quantity, double, double>, 6> ranges{{{Quantity::a, 0.05, 0.08},
                                                                    {Quantity::b, 0.13, 0.17},
                                                                    {Quantity::kk, 6.5, 7.5},
                                                                    {Quantity::epsilon, 0.02, 0.04},
                                                                    {Quantity::m1, 0.19, 0.25},
                                                                    {Quantity::m2, 0.35, 0.5}}};
  for (const auto& [quantity, low, high] : ranges) {
    if (version.uses(quantity)) parameters.*member_for(quantity) = between(low, high);
  }
  cardiac::Scheme scheme({}, 1.0 / n);
  scheme.parameters = parameters;
  if (version.uses(Quantity::alpha) && version.uses(Quantity::dt)) {
    scheme.dt = between(0.03, 0.05);
    scheme.alpha = between(0.12, 0.22);
    scheme.parameters.d = scheme.alpha / scheme.dt / n / n;
  }
  return scheme;
}

}  // namespace rotor::check
