#pragma once

#include "sim/cardiac/kernels/setup.hpp"

namespace rotor::flow {

// How the strips kernel shares a tissue out.
struct Split {
  static constexpr int max_strips = 16;

  static constexpr cardiac::KernelOption strips_option{"the number of strips", 0, 1, max_strips};
  static constexpr cardiac::KernelOption places_option{"the number of places", 0, 1, max_strips};
  static constexpr cardiac::KernelOption cpu_share_option{"the CPU's share of the rows", 0, 0, 0.9};
  static constexpr cardiac::KernelOption apart_option{"keeping memories apart", 0, 0, 1};

  int strips = 0;        // on GPUs; 0 takes one for each GPU, or four on a single one
  int places = 0;        // GPUs, or parts of one, that they run on; 0 takes one for each strip
  double cpu_share = 0;  // of the rows, which make one more strip
  bool apart = false;    // neighbouring parts of one GPU copy their halos, as separate GPUs must

  static Split of(const cardiac::Setup& setup) {
    return {setup.get(strips_option), setup.get(places_option), setup.get<double>(cpu_share_option),
            setup.get<bool>(apart_option)};
  }
  // Throws InputError for a value out of range.
  cardiac::Setup applied_to(const cardiac::Setup& setup) const {
    return setup.with(strips_option, strips)
        .with(places_option, places)
        .with(cpu_share_option, cpu_share)
        .with(apart_option, apart ? 1 : 0);
  }

  bool operator==(const Split&) const = default;
};

}  // namespace rotor::flow
