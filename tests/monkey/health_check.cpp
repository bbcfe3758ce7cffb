#include "tests/monkey/health_check.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <regex>

#include "app/panels/improve/improve_panel.hpp"
#include "render/gl.hpp"
#include "support/embedded.hpp"

#ifdef __SANITIZE_ADDRESS__
// GCC has the function but not its header.
extern "C" std::size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace rotor::test {
namespace {

// Without the pages of files, since the libraries' code is read in bit by bit.
std::size_t resident_bytes() {
  malloc_trim(0);
  std::size_t all = 0, resident = 0, of_files = 0;
  std::ifstream("/proc/self/statm") >> all >> resident >> of_files;
  return (resident - of_files) * sysconf(_SC_PAGESIZE);
}

std::size_t allocated_bytes() {
#ifdef __SANITIZE_ADDRESS__
  return __sanitizer_get_current_allocated_bytes();
#elif __GLIBC_PREREQ(2, 33)
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
#else
  const struct mallinfo heap = mallinfo();  // counts up to 4 GB
  return std::size_t{static_cast<unsigned>(heap.uordblks)} + static_cast<unsigned>(heap.hblkhd);
#endif
}

void require(bool holds, const std::string& otherwise) {
  if (!holds) throw std::runtime_error(otherwise);
}

}  // namespace

HealthCheck::HealthCheck(WindowDriver& window)
    : window_(window), heart_(dynamic_cast<app::heart::HeartPanel&>(window.application().panel())) {}

void HealthCheck::inspect() {
  const GLenum error = glGetError();
  require(error == GL_NO_ERROR, fmt::format("OpenGL error {:#x}", error));
  for (const cardiac::Snapshot::Lane& lane : heart_.heart().snapshot().lanes) {
    require(lane.tip_scan.finite, "the tissue is not finite");
  }
  for (const ImDrawList* list : ImGui::GetDrawData()->CmdLists) {
    const auto finite = [](const ImDrawVert& vertex) { return std::isfinite(vertex.pos.x + vertex.pos.y); };
    require(std::ranges::all_of(list->VtxBuffer, finite), fmt::format("{} draws at no finite place", list->_OwnerName));
  }
  // Refusing the monkey's input is right. A CUDA error ends with its file and line, and the rest name a library.
  static const std::regex fault(R"(\.(cu|cuh|cpp|hpp):\d+\)|failed|stopped:|std::|vector::|map::|basic_string)");
  for (const app::Notices::Notice& notice : window_.application().services().notices.current()) {
    if (!notice.is_error || !errors_.insert(notice.text).second) continue;
    require(!std::regex_search(notice.text, fault), notice.text);
  }
}

// A search's workers hold memory on the GPU.
void HealthCheck::rest_evolution() {
  window_.application().show_panel("improve");
  auto& evolution = dynamic_cast<app::evolution::ImprovePanel&>(window_.application().panel()).evolution();
  evolution.finish_early();
  window_.until([&] { return !evolution.searching(); }, seconds_to_check_a_kernel);
}

HealthCheck::Memory HealthCheck::memory_at_rest() {
  // The first may only end a blank screen, or typing.
  for (int press = 0; press < 3; ++press) window_.press(ImGuiKey_Escape);
  window_.application().lecture().close();
  heart_.exporter().strip.cancel();
  window_.resize({1280, 720});
  rest_evolution();
  // One that divides would take a quarter of the free memory, if the GPU engine was chosen.
  window_.drop(window_.home().write("rest.pli", embedded("assets/membrane/examples/fibonacci.pli")));
  window_.until([&] { return !window_.application().panel().animating(); });
  // A kernel's check loads a scenario of its own when it ends.
  window_.application().show_panel("heart");
  window_.until([&] { return !heart_.heart().users.busy(); }, seconds_to_check_a_kernel);
  heart_.heart().view.stage = app::heart::Stage::tissue;
  window_.drop(window_.home().write("rest.toml", "version = 1\ntitle = \"At rest\"\nn = 37\n"));
  heart_.exporter().stop_recording();
  window_.until(
      [&] { return heart_.heart().main().scenario().title == "At rest" && !heart_.measurements().running(); });
  for (const std::filesystem::path& file : window_.exported()) std::filesystem::remove_all(file);
  window_.frames(10);
  return {resident_bytes(), allocated_bytes(), gpu::device().memory - gpu::free_memory()};
}

}  // namespace rotor::test
