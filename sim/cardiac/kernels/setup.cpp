#include "sim/cardiac/kernels/setup.hpp"

namespace rotor::cardiac {

Setup Setup::with(const KernelOption& option, double value) const {
  Setup changed = *this;
  changed.options.erase(option.name);
  if (value == option.initial) return changed;
  if (!(value >= option.low && value <= option.high))
    refuse("{} must be from {} to {}, not {}", option.name, option.low, option.high,
           value);
  changed.options[option.name] = value;
  return changed;
}

std::string ShapeOptions::name_in(const Setup& setup) const {
  return fmt::format("{}{}x{}", setup.get(across), across.in_bytes ? "B" : "",
                     setup.get(down));
}

}  // namespace rotor::cardiac
