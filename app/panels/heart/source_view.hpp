#pragma once

#include "app/panels/heart/heart.hpp"

namespace rotor::app::heart {

// Any version's source as it was compiled, whole or as a diff against the version before. It follows the running
// kernel, but also shows those that this computer cannot run.
class SourceView {
 public:
  const cardiac::KernelInfo& shown(const Heart& heart) const;
  bool shows_the_running_kernel(const Heart& heart) const;
  void choose(Heart& heart, const std::string& version);
  std::vector<Shortcut> shortcuts(Heart& heart);
  void draw(Heart& heart, ui::Rect where);

  bool as_diff = false;

 private:
  std::vector<std::string> files(const Heart& heart) const;
  void draw_buttons(Heart& heart);

  std::string running_;      // when the choices below were made
  std::string unavailable_;  // a version to show in its place
  std::string main_file_;
  std::string file_;
};

}  // namespace rotor::app::heart
