#include "tests/monkey/monkey.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>

#include "support/files.hpp"

namespace rotor::test {
namespace fs = std::filesystem;

Monkey::Monkey(WindowDriver& window, std::uint64_t seed, const std::vector<fs::path>& sample_folders)
    : window_(window), random_(seed) {
  for (const fs::path& folder : sample_folders) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file()) samples_.push_back(entry.path());
    }
  }
  std::ranges::sort(samples_);
}

void Monkey::act(const std::function<void(const std::string&)>& announce) {
  const Action action = choose();
  announce(action.description);
  action.run();
}

Monkey::Action Monkey::choose() {
  const std::size_t roll = below(100);
  if (roll < 50 && !app::ui::widget_rects().empty()) return use_a_widget();
  if (roll < 76) return press_a_key();
  if (roll < 85) return move_the_pointer();
  if (roll < 88) return resize();
  if (roll < 93) return drop_a_file();
  if (roll < 96) return {"next panel", [this] { window_.press(ImGuiMod_Ctrl | ImGuiKey_Tab); }};
  if (roll < 98) return {"escape", [this] { window_.press(ImGuiKey_Escape); }};
  return {"wait", [this] { window_.frames(20); }};
}

Monkey::Action Monkey::use_a_widget() {
  // One of the fields is the export folder, so none of these may name a place outside the scratch home.
  constexpr std::array texts{"", "0", "-1", "3", "37", "301", "1025", "99999999999", "nan", "%s%n{}", "1 -2 3 0", "é∞"};
  const std::string label = one_of(app::ui::widget_rects()).first, text = one_of(texts);
  if (label == "Share with this network") return press_a_key();  // it stays on this computer
  return {fmt::format("click '{}', and type '{}' if it is a field", label, text), [this, label, text, at = share()] {
            window_.click(label, at);
            if (ImGui::GetIO().WantTextInput) window_.type_here(text);
          }};
}

Monkey::Action Monkey::press_a_key() {
  std::vector<ImGuiKeyChord> chords{ImGuiKey_F1,
                                    ImGuiKey_F2,
                                    ImGuiKey_F11,
                                    ImGuiKey_L,
                                    ImGuiKey_B,
                                    ImGuiMod_Ctrl | ImGuiKey_E,
                                    ImGuiMod_Ctrl | ImGuiKey_K,
                                    ImGuiMod_Shift | ImGuiKey_P,
                                    ImGuiMod_Ctrl | ImGuiKey_Equal,
                                    ImGuiMod_Ctrl | ImGuiKey_Minus};
  if (below(8) != 0) chords.clear();
  for (const app::Shortcut& shortcut : window_.application().panel().shortcuts()) {
    if (shortcut.action) chords.push_back(shortcut.key);
  }
  const ImGuiKeyChord chord = one_of(chords);
  return {fmt::format("press {}", ImGui::GetKeyChordName(chord)), [this, chord] { window_.press(chord); }};
}

Monkey::Action Monkey::move_the_pointer() {
  const ImVec2 size = window_.application().window().size(), from = share() * size, to = share() * size * 1.2F;
  const int how = static_cast<int>(below(4));
  if (how >= 2) return {"scroll", [this, from, how] { window_.scroll(from, how == 2 ? 5 : -5); }};
  return {"drag", [this, from, to, how] { window_.drag(from, to, how); }};
}

Monkey::Action Monkey::resize() {
  constexpr std::array<app::WindowSize, 10> sizes{{{1, 1},
                                                   {90, 60},
                                                   {300, 1000},
                                                   {1900, 120},
                                                   {4000, 2400},
                                                   {1024, 768},
                                                   {1280, 720},
                                                   {1280, 720},
                                                   {1280, 720},
                                                   {1920, 1080}}};
  const app::WindowSize size = one_of(sizes);
  return {fmt::format("resize to {}x{}", size.width, size.height), [this, size] {
            window_.resize(size);
            // Few widgets can be reached at an odd size, so it does not stay long.
            for (int i = 0; i < 4; ++i) (i % 2 == 0 ? press_a_key() : move_the_pointer()).run();
            if (size.width < 1024 || size.height < 720 || size.width > 1920) window_.resize({1280, 720});
          }};
}

Monkey::Action Monkey::drop_a_file() {
  constexpr std::size_t max_sample = 1 << 24;
  // By kind first, or the kind with most samples would be nearly all.
  std::map<fs::path, std::vector<fs::path>> by_kind;
  for (const fs::path& sample : samples_) by_kind[sample.extension()].push_back(sample);
  fs::path file = one_of(one_of(by_kind).second);
  std::string bytes = read_file(file, max_sample), name = "dropped" + file.extension().string();
  const std::size_t damage = below(8);
  if (damage == 0) bytes.resize(below(bytes.size()));
  if (damage == 1) bytes[below(bytes.size())] = static_cast<char>(below(256));
  if (damage == 2) bytes.erase(below(bytes.size()), below(40));
  if (damage == 3) name = "misnamed" + one_of(by_kind).first.string();
  const std::string description = fmt::format("drop {} with damage {}", file.filename().string(), damage);
  file = damage == 4 ? window_.home().path() / (below(2) == 0 ? "" : "gone.toml") : window_.home().write(name, bytes);
  return {description, [this, file] { window_.drop(file); }};
}

}  // namespace rotor::test
