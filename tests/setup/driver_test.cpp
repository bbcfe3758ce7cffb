#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "rotor_flow_build.hpp"
#include "sim/flow/modules/stf/devices.hpp"
#include "support/child_process.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr int toolkit_major = CUDART_VERSION / 1000;
// The oldest driver that this build can use: 535, or for CUDA 13 a newer one that is as poor in calls.
constexpr const char* usable_driver = toolkit_major == 12 ? "MOCK_CUDA_VERSION=12020" : "MOCK_CUDA_VERSION=13000";

// What a program prints on the mock driver. Its first words may set variables.
ChildProcess::Exit on_mock_driver(const std::vector<std::string>& words) {
  std::vector<std::string> command{
      "sh", "-c", "exec \"$@\" >&2", "sh", "env", "DISPLAY=", std::string("LD_LIBRARY_PATH=") + MOCK_DRIVER_FOLDER};
  command.insert(command.end(), words.begin(), words.end());
  return ChildProcess(command, ChildProcess::Errors::capture).finish();
}

TEST(Driver, TooOldIsToldFromNone) {
  EXPECT_THAT(on_mock_driver({"MOCK_CUDA_VERSION=11040", ROTOR_PROGRAM, "info"}).errors,
              AllOf(HasSubstr("driver is too old (for CUDA 11.4"), HasSubstr("Driver   for CUDA 11.4"),
                    HasSubstr(toolkit_major == 12 ? "update it to 525" : "update it to 580")));
}

TEST(Driver, TooOldIsNamedWhenAGpuKernelIsRefused) {
  const auto exit = on_mock_driver({"MOCK_CUDA_VERSION=11040", ROTOR_PROGRAM, "sim", "--kernel", "v5"});
  EXPECT_EQ(exit.status, 2);
  EXPECT_THAT(exit.errors, AllOf(HasSubstr("too old"), HasSubstr("update it")));
}

TEST(Driver, Of535ServesCuda12AndNot13) {
  EXPECT_THAT(on_mock_driver({"MOCK_CUDA_VERSION=12020", ROTOR_ON_MOCK_CARD, "info"}).errors,
              AllOf(HasSubstr(toolkit_major == 12 ? "GPU      Mock card" : "or let ./run build Rotor for it"),
                    HasSubstr("Driver   for CUDA 12.2")));
}

TEST(Driver, ThatDoesNotStartSaysWhatToDo) {
  for (const auto& [status, advice] : {std::pair{cudaErrorNoDevice, "ask for one in the job"},
                                       {cudaErrorSystemDriverMismatch, "restart the computer"},
                                       {cudaErrorStubLibrary, "out of LD_LIBRARY_PATH"}}) {
    const std::string init = fmt::format("MOCK_INIT={}", static_cast<int>(status));
    EXPECT_THAT(on_mock_driver({"MOCK_CUDA_VERSION=13000", init, ROTOR_PROGRAM, "info"}).errors,
                AllOf(HasSubstr(advice), HasSubstr("Driver   for CUDA 13.0")));
  }
}

TEST(Driver, ThatCannotCompileThePtxAsksForABuildOnThatComputer) {
  const std::string launch = fmt::format("MOCK_LAUNCH={}", static_cast<int>(cudaErrorUnsupportedPtxVersion));
  EXPECT_THAT(on_mock_driver({usable_driver, launch, ROTOR_ON_MOCK_CARD, "info"}).errors,
              HasSubstr("build Rotor here with ./run"));
  EXPECT_THAT(on_mock_driver({usable_driver, launch, "MOCK_CAPABILITY=70", ROTOR_ON_MOCK_CARD, "info"}).errors,
              HasSubstr("older than Turing"));
}

TEST(WithoutGreenContexts, TheDataflowModuleLoads) {
  if (!ROTOR_HAS_STF) GTEST_SKIP() << "this build has no CUDASTF";
  EXPECT_THAT(on_mock_driver({usable_driver, ROTOR_ON_MOCK_CARD, "info"}).errors,
              HasSubstr(toolkit_major == 12 ? "Dataflow runs, on the whole card" : "Dataflow runs"));
}

TEST(WithoutGreenContexts, TheWholeCardIsOnePlace) {
  const flow::Devices devices({.places = 4, .apart = true});
  ASSERT_EQ(devices.machine.gpu_places(), 1);
  EXPECT_EQ(devices.machine.places.back().multiprocessors, 108);
  EXPECT_EQ(devices.green_contexts.back(), nullptr);
}

TEST(Cublas, IfMissingIsNamedAndCholeskyRunsOnTheCpu) {
  if (!ROTOR_HAS_ALGEBRA) GTEST_SKIP() << "this build has no cuBLAS";
  for (const std::string library : {"libcublas", "libcusolver"}) {
    const auto exit =
        on_mock_driver({usable_driver, "MOCK_MISSING=" + library, ROTOR_ON_MOCK_CARD, "flow", "cholesky"});
    EXPECT_EQ(exit.status, 0);
    EXPECT_THAT(exit.errors, AllOf(HasSubstr(library + ".so."), HasSubstr("is missing; install cuBLAS"),
                                   HasSubstr("this runs on the CPU"), Not(HasSubstr("failed"))));
  }
}

TEST(Cublas, IfPresentIsFound) {
  if (!ROTOR_HAS_ALGEBRA) GTEST_SKIP() << "this build has no cuBLAS";
  EXPECT_THAT(on_mock_driver({usable_driver, ROTOR_ON_MOCK_CARD, "info"}).errors,
              AllOf(HasSubstr("Dataflow runs"), Not(HasSubstr("Cholesky"))));
}

}  // namespace
}  // namespace rotor
