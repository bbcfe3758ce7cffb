#include "app/shell/window.hpp"

#include <imgui_impl_opengl3.h>
#include <implot.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>

#include "app/ui/theme.hpp"
#include "render/gl.hpp"

namespace rotor::app {
namespace {
std::atomic<void (*)()> wake_function = nullptr;
}  // namespace

Window::Window(void (*wake_up)()) { wake_function = wake_up; }

void Window::wake() {
  if (const auto wake_up = wake_function.load()) wake_up();
}

void Window::start_imgui(int refresh_rate) {
  frame_seconds_ = 1 / (refresh_rate + 0.5);  // a little short, so that a driver that does wait sets the pace
  ImGui::CreateContext();
  ImPlot::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ui::load_fonts();
  ImGui_ImplOpenGL3_Init("#version 330 core");
}

void Window::stop_imgui() {
  ImGui_ImplOpenGL3_Shutdown();
  ImPlot::DestroyContext();
  ImGui::DestroyContext();
}

std::vector<std::filesystem::path> Window::take_dropped_files() { return std::exchange(dropped_, {}); }

void Window::begin_frame() {
  ImGui_ImplOpenGL3_NewFrame();
  update_imgui();
  ImGui::NewFrame();
}

void Window::render() {
  ImGui::Render();
  const ImVec4 page = ui::as_vec4(ui::palette().page);
  glClearColor(page.x, page.y, page.z, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Window::present() {
  swap_buffers();
  const double now = clock_.seconds();
  next_frame_ = std::max(next_frame_ + frame_seconds_, now - frame_seconds_);
  std::this_thread::sleep_for(std::chrono::duration<double>(next_frame_ - now));
}

}  // namespace rotor::app
