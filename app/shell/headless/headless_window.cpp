#include "app/shell/headless/headless_window.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <utility>

namespace rotor::app {
namespace {

std::mutex wake_mutex;
std::condition_variable wake_signal;
bool woken = false;

void wake_headless_window() {
  const std::scoped_lock lock(wake_mutex);
  woken = true;
  wake_signal.notify_one();
}

}  // namespace

HeadlessWindow::HeadlessWindow(WindowSize size, bool fixed)
    : Window(wake_headless_window), context_(size), size_(size), fixed_(fixed) {
  constexpr int refresh_rate = 60;
  start_imgui(refresh_rate);
}

bool HeadlessWindow::wait_for_events(double seconds) {
  std::unique_lock lock(wake_mutex);
  return wake_signal.wait_for(lock, std::chrono::duration<double>(seconds), [] { return std::exchange(woken, false); });
}

void HeadlessWindow::resize(WindowSize size) {
  if (!fixed_ && size != size_ && context_.resize(size)) size_ = size;
}

void HeadlessWindow::update_imgui() {
  ImGui::GetIO().DisplaySize = size();
  ImGui::GetIO().DeltaTime = std::max(static_cast<float>(std::exchange(since_frame_, {}).seconds()), 1e-5F);
}

}  // namespace rotor::app
