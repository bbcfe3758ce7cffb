#include "sim/flow/heart/strips_kernel.hpp"

#include "sim/cardiac/kernels/kernel_table.hpp"
#include "sim/flow/heart/strip_stepper.hpp"
#include "sim/flow/loader.hpp"

namespace rotor::flow {

void register_strips_kernel() {
  cardiac::register_kernel({
      .name = strips_kernel_name,
      .title = "Tasks on several devices",
      .idea = "Each GPU, or each part of a single one, runs v5 on a strip. A task runtime orders the passes and moves "
              "the halos.",
      .backend = &cardiac::gpu_backend(),
      .make = [](const cardiac::Setup& setup) -> std::unique_ptr<cardiac::Stepper> {
        return make_strip_stepper(setup);
      },
      .options = {&Split::strips_option, &Split::places_option, &Split::cpu_share_option, &Split::apart_option},
      .benchmarked_by_default = false,
      .missing_requirement = [](cardiac::Precision) { return runtime_unavailable_reason(); },
  });
}

}  // namespace rotor::flow
