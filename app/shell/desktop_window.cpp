#include "app/shell/desktop_window.hpp"

#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include <algorithm>
#include <span>

// The back end exports this, but leaves it out of its header.
ImGuiKey ImGui_ImplGlfw_KeyToImGuiKey(int key, int scancode);  // NOLINT(readability-identifier-naming)

namespace rotor::app {
namespace {

[[noreturn]] void fail(const char* advice) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  const std::string message =
      std::string("cannot open a window: ") + advice + " (" + (cause != nullptr ? cause : "no cause given") + ")";
  glfwTerminate();
  throw std::runtime_error(message);
}

// The projector, if the window has been dragged there.
GLFWmonitor* monitor_under(int x, int y) {
  int count = 0;
  GLFWmonitor** const monitors = glfwGetMonitors(&count);
  for (GLFWmonitor* monitor : std::span(monitors, count)) {
    int left = 0, top = 0;
    glfwGetMonitorPos(monitor, &left, &top);
    const GLFWvidmode& mode = *glfwGetVideoMode(monitor);
    if (x >= left && x < left + mode.width && y >= top && y < top + mode.height) return monitor;
  }
  return glfwGetPrimaryMonitor();
}

// X11 has one work area for all monitors, and little or none of it may lie on this one.
WindowSize usable_size(GLFWmonitor* monitor) {
  const GLFWvidmode& mode = *glfwGetVideoMode(monitor);
  WindowSize area{};
  glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &area.width, &area.height);
  return 2 * area.width > mode.width && 2 * area.height > mode.height ? area : WindowSize{mode.width, mode.height};
}

ImGuiKeyChord modifiers_of(int glfw_modifiers) {
  const auto held = [&](int flag, ImGuiKey modifier) {
    return (glfw_modifiers & flag) != 0 ? modifier : ImGuiKey_None;
  };
  return held(GLFW_MOD_CONTROL, ImGuiMod_Ctrl) | held(GLFW_MOD_SHIFT, ImGuiMod_Shift) |
         held(GLFW_MOD_ALT, ImGuiMod_Alt) | held(GLFW_MOD_SUPER, ImGuiMod_Super);
}

Window& owner_of(GLFWwindow* window) { return *static_cast<Window*>(glfwGetWindowUserPointer(window)); }

}  // namespace

DesktopWindow::DesktopWindow(std::optional<WindowSize> size, bool visible) : Window(glfwPostEmptyEvent) {
  // NVIDIA's drivers share textures with CUDA under X11, which Wayland desktops offer too.
  const bool only_wayland = std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") != nullptr;
  glfwInitHint(GLFW_PLATFORM, only_wayland ? GLFW_PLATFORM_WAYLAND : GLFW_PLATFORM_X11);
  if (glfwInit() == GLFW_FALSE)
    fail("there is no display; `rotor serve` shows it in a browser, and `rotor sim` needs none");

  WindowSize screen{1280, 720};
  int refresh_rate = 60;
  if (GLFWmonitor* monitor = glfwGetPrimaryMonitor()) {
    screen = usable_size(monitor);
    refresh_rate = std::max(refresh_rate, glfwGetVideoMode(monitor)->refreshRate);
  }

  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
  glfwWindowHint(GLFW_MAXIMIZED, size ? GLFW_FALSE : GLFW_TRUE);
  glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
  // Desktops find the icon by these names.
  for (const int name : {GLFW_X11_CLASS_NAME, GLFW_X11_INSTANCE_NAME, GLFW_WAYLAND_APP_ID})
    glfwWindowHintString(name, "rotor");
  window_ = glfwCreateWindow(size.value_or(screen).width, size.value_or(screen).height, "Rotor", nullptr, nullptr);
  if (window_ == nullptr)
    fail(
        "it needs OpenGL 3.3, from the card's driver or from Mesa (on Debian or Ubuntu, the packages libglx-mesa0 and "
        "libgl1-mesa-dri)");
  glfwMakeContextCurrent(window_);
  glfwSwapInterval(1);
  listen();

  start_imgui(refresh_rate);
  ImGui_ImplGlfw_InitForOpenGL(window_, true);
}

// ImGui's back end, which is set up later, calls these before its own.
void DesktopWindow::listen() {
  glfwSetWindowUserPointer(window_, static_cast<Window*>(this));
  glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
    for (const char* path : std::span(paths, count)) owner_of(window).drop(path);
  });
  glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    if (action == GLFW_RELEASE || (key >= GLFW_KEY_LEFT_SHIFT && key <= GLFW_KEY_RIGHT_SUPER)) return;
    const char* const label = glfwGetKeyName(key, scancode);
    owner_of(window).keyboard().press({.position = ImGui_ImplGlfw_KeyToImGuiKey(key, scancode),
                                       .modifiers = modifiers_of(modifiers),
                                       .label = label != nullptr ? label : "",
                                       .repeated = action == GLFW_REPEAT});
  });
  // The plain character callback is silent while Ctrl is held.
  glfwSetCharModsCallback(
      window_, [](GLFWwindow* window, unsigned character, int) { owner_of(window).keyboard().type(character); });
}

DesktopWindow::~DesktopWindow() {
  ImGui_ImplGlfw_Shutdown();
  stop_imgui();
  glfwTerminate();
}

bool DesktopWindow::wait_for_events(double seconds) {
  const double start = glfwGetTime();
  glfwWaitEventsTimeout(seconds);
  return glfwGetTime() - start < seconds;
}

void DesktopWindow::update_imgui() {
  glfwPollEvents();
  ImGui_ImplGlfw_NewFrame();
}

void DesktopWindow::swap_buffers() { glfwSwapBuffers(window_); }
void DesktopWindow::resize(WindowSize size) { glfwSetWindowSize(window_, size.width, size.height); }

ImVec2 DesktopWindow::size() const {
  int width = 0, height = 0;
  glfwGetWindowSize(window_, &width, &height);
  return {static_cast<float>(width), static_cast<float>(height)};
}

float DesktopWindow::display_scale() const { return ImGui_ImplGlfw_GetContentScaleForWindow(window_); }
bool DesktopWindow::minimised() const { return glfwGetWindowAttrib(window_, GLFW_ICONIFIED) != 0; }
bool DesktopWindow::closing() const { return glfwWindowShouldClose(window_) != 0; }
void DesktopWindow::close() { glfwSetWindowShouldClose(window_, GLFW_TRUE); }

void DesktopWindow::set_full_screen(bool full) {
  if (full == (glfwGetWindowMonitor(window_) != nullptr)) return;
  if (!full) {
    glfwSetWindowMonitor(window_, nullptr, windowed_.x, windowed_.y, windowed_.width, windowed_.height, 0);
    return;
  }
  glfwGetWindowPos(window_, &windowed_.x, &windowed_.y);
  glfwGetWindowSize(window_, &windowed_.width, &windowed_.height);
  if (GLFWmonitor* monitor = monitor_under(windowed_.x + windowed_.width / 2, windowed_.y + windowed_.height / 2)) {
    const GLFWvidmode& mode = *glfwGetVideoMode(monitor);
    glfwSetWindowMonitor(window_, monitor, 0, 0, mode.width, mode.height, mode.refreshRate);
  }
}

}  // namespace rotor::app
