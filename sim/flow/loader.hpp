#pragma once

#include "sim/flow/algebra.hpp"
#include "sim/flow/runtime.hpp"
#include "sim/flow/threads.hpp"

// CUDASTF needs the driver to load, and cuBLAS and cuSOLVER are large and optional, so each lies in a module. So do
// OpenMP and OpenBLAS.
namespace rotor::flow {

// Why the programs cannot run on this computer, or nothing.
std::string runtime_unavailable_reason();
// The same for Cholesky. It does not load the libraries, which takes seconds, so make_algebra may still refuse.
std::string algebra_unavailable_reason();

std::unique_ptr<Runtime> make_runtime(GpuPartition partition);
std::unique_ptr<Algebra> make_algebra(const Machine& machine);

// The same on the CPU's threads.
std::string threads_unavailable_reason();
std::unique_ptr<Runtime> make_thread_runtime(const Threads& threads);
std::unique_ptr<Algebra> make_blas_algebra();

}  // namespace rotor::flow

// What the modules export.
extern "C" {
[[gnu::visibility("default")]] rotor::flow::Runtime* rotor_new_runtime(rotor::flow::GpuPartition partition);
[[gnu::visibility("default")]] rotor::flow::Algebra* rotor_new_algebra(const rotor::flow::Machine* machine);
[[gnu::visibility("default")]] rotor::flow::Runtime* rotor_new_thread_runtime(const rotor::flow::Threads* threads);
[[gnu::visibility("default")]] rotor::flow::Algebra* rotor_new_blas_algebra();
}
