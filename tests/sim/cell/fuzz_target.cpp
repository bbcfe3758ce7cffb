// A libFuzzer target for the .mmt reader and all that is derived from a model. bench/fuzz_mmt builds and runs it.
#include <cstdint>

#include "sim/cell/cpu/bytecode.hpp"
#include "sim/cell/gpu/generator.hpp"
#include "sim/cell/single_cell.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace rotor::cell;
  try {
    const ModelPtr model = parse_model({reinterpret_cast<const char*>(data), size}, "fuzz.mmt");
    first_pulses(model->protocol, 3);
    assemble(generate_step_kernel(*model, 4, true).computation, static_cast<int>(model->states.size()));
    SingleCell(*model, model->default_constants(), 0.01).step(1);
  } catch (const rotor::InputError&) {
    return 0;
  }
  return 0;
}
