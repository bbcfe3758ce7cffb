#include "app/serve/sharing.hpp"

#include <nlohmann/json.hpp>

#include "app/serve/limits.hpp"
#include "app/serve/remote_input.hpp"
#include "support/error.hpp"
#include "support/json_file.hpp"

namespace rotor::app::serve {

Sharing::Sharing(const ServerOptions& options, Window& window, Notices& notices)
    : window_(window),
      notices_(notices),
      server_(
          options, uploads_.path(),
          {.input =
               [this](std::string message) {
                 post_input([this, text = std::move(message)] { serve::apply_input(text, window_, uploads_.path()); });
               },
           .presenter_left = [this] { post_input(release_input); },
           .viewers_changed = Window::wake,
           .interrupted =
               window.headless() ? [this] { post_input([this] { window_.close(); }); } : std::function<void()>()}),
      is_only_local_(addresses().is_loopback && options.audience_host.empty()) {}

void Sharing::post_input(std::function<void()> input) {
  inputs_.with([&](auto& inputs) {
    if (inputs.size() == max_waiting_inputs) inputs.erase(inputs.begin());
    inputs.push_back(std::move(input));
  });
  Window::wake();
}

void Sharing::apply_input() {
  for (const std::function<void()>& input : inputs_.exchange({})) {
    try {
      input();
    } catch (const std::exception& error) {
      notices_.error(describe(error));
    }
  }
}

void Sharing::show(render::Image frame, bool full_screen) {
  if (!latest_frame_.exchange(std::move(frame))) worker_.post([](const std::stop_token&) {});
  if (!window_.headless()) return;
  const auto tell = [this](const nlohmann::json& message) { server_.tell_presenter(json_text(message)); };
  if (std::exchange(full_screen_, full_screen) != full_screen) tell({{"type", "fullscreen"}, {"on", full_screen}});
  if (const char* const copied = ImGui::GetClipboardText(); copied != nullptr && copied != clipboard_)
    tell({{"type", "copy"}, {"text", clipboard_ = copied}});
}

// A frame that comes while the one before it is being encoded takes the place of any that was waiting.
bool Sharing::encode() {
  std::optional<render::Image> frame = latest_frame_.exchange(std::nullopt);
  encoder_.moving_quality = server_.moving_quality();
  const bool added = frame && encoder_.add(std::move(*frame), clock_.seconds());
  if (encoder_.sharpen(clock_.seconds()) || added) {
    server_.show(encoder_.picture());
  } else if (!encoder_.is_sharp()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return !encoder_.is_sharp();
}

void Sharing::offer_download(const std::filesystem::path& file) {
  if (window_.headless() || server_.presenters() > 0) server_.offer_download(file);
}

void Sharing::ask_for_file() { server_.tell_presenter(R"({"type":"choose"})"); }

}  // namespace rotor::app::serve
