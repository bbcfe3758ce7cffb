#pragma once

#include "app/shell/application.hpp"
#include "sim/cardiac/kernels/setup.hpp"
#include "sim/cardiac/model/scenario.hpp"
#include "tests/helpers/helpers.hpp"

namespace rotor::test {

// The real window with all its panels, used as a person would use it. Its settings and exports go to a scratch home.
// With ROTOR_TEST_PICTURES set to a folder, snap() saves screenshots there.
class WindowDriver {
 public:
  struct Start {
    app::WindowSize size{1280, 720};
    std::string scenario = "stable";
    cardiac::Setup setup;
    std::string settings_file;
  };

  WindowDriver() : WindowDriver(Start{.size = {1280, 720}}) {}
  explicit WindowDriver(const Start& start);

  app::Application& application() { return *application_; }
  const ScratchFolder& home() const { return home_; }

  void frames(int count);
  // Draws frames until the condition holds, and throws if that takes too long.
  void until(const std::function<bool()>& condition, double max_seconds = 60);
  render::Image picture();
  // How many pixels of a widget have this colour.
  int pixels_of(ImU32 colour, const std::string& label);
  void snap(const std::string& name);

  // Widgets are found by label, "##" part included.
  bool shows(const std::string& label) const;
  app::ui::Rect rect_of(const std::string& label) const;
  // A point given as shares of a widget's width and height.
  ImVec2 point_in(const std::string& label, ImVec2 share) const;
  std::vector<std::string> clipped_widgets() const;

  // Lets the desktop's pointer through to the window too.
  void use_desktop_pointer();
  void move_to(ImVec2 point);
  void click(const std::string& label, ImVec2 share = {0.5F, 0.5F});
  void drag(ImVec2 from, ImVec2 to, ImGuiMouseButton button = ImGuiMouseButton_Left);
  void scroll(ImVec2 at, float notches);
  void press(ImGuiKeyChord chord);
  // For shortcuts alone. It draws no frame, so the next key comes in the same one.
  void press_within_frame(ImGuiKeyChord chord);
  // Replaces a field's text and presses Enter.
  void type(const std::string& field, const std::string& text);
  // The same for the field that has the keyboard.
  void type_here(const std::string& text);
  void resize(app::WindowSize size);
  void drop(const std::filesystem::path& file);
  void drop_without_waiting(const std::filesystem::path& file);

  // Waits for a notice that contains the words, and returns all of it.
  std::string await_notice(const std::string& words);
  // Waits for the export thread, and lists the export folder in order.
  std::vector<std::filesystem::path> exported();

 private:
  ScratchFolder home_;
  std::unique_ptr<app::Application> application_;
};

render::Image read_png(const std::filesystem::path& path);

}  // namespace rotor::test
