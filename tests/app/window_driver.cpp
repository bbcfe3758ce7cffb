#include "tests/app/window_driver.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>
#include <png.h>

#include <cstring>

#include "app/panels/panels.hpp"
#include "app/register_kernels.hpp"
#include "app/shell/desktop_window.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "support/files.hpp"
#include "tests/helpers/workers.hpp"

namespace rotor::test {
namespace fs = std::filesystem;

WindowDriver::WindowDriver(const Start& start) {
  setenv("XDG_CONFIG_HOME", home_.path().c_str(), 1);
  setenv("XDG_DATA_HOME", home_.path().c_str(), 1);
  unsetenv("XDG_CURRENT_DESKTOP");  // its file dialog is out of reach
  app::register_kernels();
  use_rotor_as_worker();
  if (!start.settings_file.empty()) {
    fs::create_directories(app::settings_path().parent_path());
    replace_file(app::settings_path(), start.settings_file);
  }
  cardiac::Session session(cardiac::load_scenario(start.scenario), start.setup);
  application_ =
      std::make_unique<app::Application>(std::make_unique<app::DesktopWindow>(start.size), app::all_panels(session));
  application_->services().settings.export_folder = home_.path() / "exports";

  // Only this class moves the pointer, wherever the desktop's own may be.
  GLFWwindow* const window = glfwGetCurrentContext();
  ImGui_ImplGlfw_CursorEnterCallback(window, GLFW_TRUE);
  glfwSetCursorEnterCallback(window, nullptr);
  glfwSetCursorPosCallback(window, nullptr);
  glfwSetWindowFocusCallback(window, nullptr);
  frames(3);
}

void WindowDriver::frames(int count) {
  for (; count > 0; --count) application_->frame();
}

void WindowDriver::until(const std::function<bool()>& condition, double max_seconds) {
  for (const Stopwatch waited; !condition(); frames(1)) {
    if (waited.seconds() > max_seconds) throw std::runtime_error("the window never got there");
  }
}

render::Image WindowDriver::picture() {
  render::Image image;
  application_->frame(&image);
  return image;
}

int WindowDriver::pixels_of(ImU32 colour, const std::string& label) {
  const render::Image image = picture();
  const app::ui::Rect area = rect_of(label);
  int count = 0;
  for (int y = static_cast<int>(area.min.y); y < static_cast<int>(area.max.y); ++y) {
    for (int x = static_cast<int>(area.min.x); x < static_cast<int>(area.max.x); ++x) {
      const render::Rgb pixel = image.at(x, y);
      if (IM_COL32(pixel[0], pixel[1], pixel[2], 255) == colour) ++count;
    }
  }
  return count;
}

void WindowDriver::snap(const std::string& name) {
  if (const char* folder = std::getenv("ROTOR_TEST_PICTURES")) {
    move_to({-1, -1});
    replace_file(fs::path(folder) / (name + ".png"), encode_png(picture()));
  }
}

bool WindowDriver::shows(const std::string& label) const { return app::ui::widget_rects().contains(label); }

app::ui::Rect WindowDriver::rect_of(const std::string& label) const {
  if (!shows(label)) throw std::runtime_error("nothing on the screen is called " + label);
  return app::ui::widget_rects().at(label).rect;
}

ImVec2 WindowDriver::point_in(const std::string& label, ImVec2 share) const {
  return rect_of(label).min + rect_of(label).size() * share;
}

std::vector<std::string> WindowDriver::clipped_widgets() const {
  std::vector<std::string> clipped;
  for (const auto& [label, widget] : app::ui::widget_rects()) {
    if (widget.clipped) clipped.push_back(label);
  }
  return clipped;
}

void WindowDriver::use_desktop_pointer() {
  glfwSetCursorPosCallback(glfwGetCurrentContext(), ImGui_ImplGlfw_CursorPosCallback);
}

void WindowDriver::move_to(ImVec2 point) {
  ImGui::GetIO().AddMousePosEvent(point.x, point.y);
  frames(1);
}

void WindowDriver::click(const std::string& label, ImVec2 share) {
  drag(point_in(label, share), point_in(label, share));
}

void WindowDriver::drag(ImVec2 from, ImVec2 to, ImGuiMouseButton button) {
  move_to(from);
  ImGui::GetIO().AddMouseButtonEvent(button, true);
  frames(1);
  if (to != from) move_to(to);
  ImGui::GetIO().AddMouseButtonEvent(button, false);
  frames(2);
}

void WindowDriver::scroll(ImVec2 at, float notches) {
  move_to(at);
  ImGui::GetIO().AddMouseWheelEvent(0, notches);
  frames(2);
}

void WindowDriver::press_within_frame(ImGuiKeyChord chord) {
  application_->window().keyboard().press({static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), chord & ImGuiMod_Mask_});
}

void WindowDriver::press(ImGuiKeyChord chord) {
  press_within_frame(chord);
  for (const bool down : {true, false}) {
    for (const ImGuiKey modifier : {ImGuiMod_Ctrl, ImGuiMod_Shift}) {
      if ((chord & modifier) != 0) ImGui::GetIO().AddKeyEvent(modifier, down);
    }
    ImGui::GetIO().AddKeyEvent(static_cast<ImGuiKey>(chord & ~ImGuiMod_Mask_), down);
    frames(1);
  }
}

void WindowDriver::type(const std::string& field, const std::string& text) {
  click(field);
  type_here(text);
}

void WindowDriver::type_here(const std::string& text) {
  press(ImGuiMod_Ctrl | ImGuiKey_A);
  ImGui::GetIO().AddInputCharactersUTF8(text.c_str());
  frames(2);
  press(ImGuiKey_Enter);
  frames(1);
}

void WindowDriver::resize(app::WindowSize size) {
  application_->window().resize(size);
  frames(2);
}

void WindowDriver::drop(const fs::path& file) {
  drop_without_waiting(file);
  until([&] { return !application_->loading(); });
}

void WindowDriver::drop_without_waiting(const fs::path& file) {
  GLFWwindow* const window = glfwGetCurrentContext();
  const GLFWdropfun dropped = glfwSetDropCallback(window, nullptr);
  glfwSetDropCallback(window, dropped);
  const char* path = file.c_str();
  dropped(window, 1, &path);
  frames(1);
}

std::string WindowDriver::await_notice(const std::string& words) {
  std::string found;
  until([&] {
    for (const auto& notice : application_->services().notices.current()) {
      if (notice.text.find(words) != std::string::npos) found = notice.text;
    }
    return !found.empty();
  });
  return found;
}

std::vector<fs::path> WindowDriver::exported() {
  until([&] { return application_->services().exports.unfinished() == 0; });
  std::error_code ignored;
  std::vector<fs::path> files(fs::directory_iterator(application_->services().settings.export_folder, ignored), {});
  std::ranges::sort(files);
  return files;
}

render::Image read_png(const fs::path& path) {
  png_image header{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_file(&header, path.c_str()) == 0)
    throw std::runtime_error("not a PNG: " + path.string());
  header.format = PNG_FORMAT_RGB;
  render::Image image;
  image.width = static_cast<int>(header.width);
  image.height = static_cast<int>(header.height);
  image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
  if (png_image_finish_read(&header, nullptr, image.pixels.data(), 0, nullptr) == 0)
    throw std::runtime_error("a damaged PNG: " + path.string());
  return image;
}

}  // namespace rotor::test
