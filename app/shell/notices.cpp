#include "app/shell/notices.hpp"

#include <algorithm>

#include "app/shell/window.hpp"
#include "app/ui/widgets.hpp"

namespace rotor::app {
namespace {
constexpr std::size_t max_shown = 3;
constexpr double seconds_shown = 5, seconds_shown_for_error = 12;
}  // namespace

void Notices::post(Notice notice) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(notices_, [&](const Notice& old) { return old.text == notice.text; });
  if (notices_.size() == max_shown) {
    // Good news must not push an error out before it has been seen.
    const auto info = std::ranges::find(notices_, false, &Notice::is_error);
    notices_.erase(info != notices_.end() ? info : notices_.begin());
  }
  notices_.push_back(std::move(notice));
  Window::wake();
}

std::vector<Notices::Notice> Notices::current() const {
  const std::scoped_lock lock(mutex_);
  return notices_;
}

bool Notices::drop_expired() {
  const std::scoped_lock lock(mutex_);
  return std::erase_if(notices_, [](const Notice& notice) {
           return notice.age.seconds() > (notice.is_error ? seconds_shown_for_error : seconds_shown);
         }) != 0;
}

void Notices::draw() {
  ImDrawList& list = *ImGui::GetForegroundDrawList();
  const ImVec2 screen = ImGui::GetIO().DisplaySize, padding = ui::px(18, 12);
  const float wrap = std::min(ui::px(900), screen.x * 0.8F), rounding = ui::px(10);
  float bottom = screen.y - ui::px(110);
  std::vector<Notice> newest_first = current();
  std::ranges::reverse(newest_first);
  for (const Notice& notice : newest_first) {
    // An error of several lines points at its cause with a caret.
    const ui::FontScope face(notice.text.find('\n') != std::string::npos ? ui::Face::mono : ui::Face::regular);
    const ImVec2 size = ImGui::CalcTextSize(notice.text.c_str(), nullptr, false, wrap) + padding * 2;
    const ImVec2 corner{(screen.x - size.x) / 2, bottom - size.y};
    list.AddRectFilled(corner, corner + size, ui::palette().card, rounding);
    list.AddRect(corner, corner + size, notice.is_error ? ui::palette().danger : ui::palette().good, rounding, 0,
                 ui::px(2));
    list.AddText(nullptr, 0, corner + padding, ui::palette().text, notice.text.c_str(), nullptr, wrap);
    bottom = corner.y - ui::px(8);
  }
}

}  // namespace rotor::app
