#include "app/panels/heart/source_view.hpp"

#include "app/panels/heart/paging_keys.hpp"
#include "app/ui/code.hpp"
#include "app/ui/widgets.hpp"
#include "support/embedded.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

const std::string folder = "sim/cardiac/kernels/";

const std::string& heading_of(const KernelInfo& kernel) { return kernel.is_a_users() ? kernel.title : kernel.source; }
std::string_view text_of(const KernelInfo& kernel) {
  return kernel.is_a_users() ? *kernel.users_text : embedded(folder + kernel.source);
}

std::vector<std::string> versions_with_source() {
  std::vector<std::string> names;
  for (const KernelInfo& kernel : kernel_table()) {
    if (!kernel.source.empty() && !kernel.is_emulated()) names.push_back(kernel.name);
  }
  return names;
}

}  // namespace

bool SourceView::shows_the_running_kernel(const Heart& heart) const {
  return unavailable_.empty() || running_ != heart.main().setup.kernel;
}

const KernelInfo& SourceView::shown(const Heart& heart) const {
  return shows_the_running_kernel(heart) ? heart.main().kernel() : find_kernel(unavailable_);
}

void SourceView::choose(Heart& heart, const std::string& version) {
  unavailable_ = version;
  for (const KernelInfo& kernel : offered_kernels()) {
    if (kernel.version() != version) continue;
    if (!kernel.is_a_users() && !kernel.unavailable_reason(heart.main().setup.precision).empty()) continue;
    unavailable_.clear();
    heart.choose_kernel(kernel.name);
  }
}

std::vector<Shortcut> SourceView::shortcuts(Heart& heart) {
  const auto move_by = [this, &heart](int by) {
    const std::vector<std::string> names = versions_with_source();
    const auto at = std::ranges::find(names, shown(heart).version()) - names.begin();
    choose(heart, names[std::clamp<std::ptrdiff_t>(at + by, 0, std::ssize(names) - 1)]);
  };
  std::vector<Shortcut> keys = paging_keys("←  →  Enter", "Previous, next version; its diff", move_by);
  keys.push_back({ImGuiKey_Enter, "", "", [this] { as_diff = !as_diff; }});
  return keys;
}

std::vector<std::string> SourceView::files(const Heart& heart) const {
  if (shows_the_running_kernel(heart)) return heart.main().layout.sources;
  const KernelInfo& kernel = shown(heart);
  std::vector<std::string> names{kernel.source};
  for (const EmbeddedFile& file : embedded_under(folder + kernel.name)) {
    const std::string name(file.path.substr(folder.size()));
    if (name != kernel.source && std::ispunct(name[kernel.name.size()]) != 0 && !name.ends_with(".hpp"))
      names.push_back(name);
  }
  return names;
}

void SourceView::draw_buttons(Heart& heart) {
  const std::vector<std::string> names = versions_with_source();
  const float width = ui::share_of_row(static_cast<int>(names.size()) + 1);
  for (const std::string& name : names) {
    if (ui::button(name + "##source", find_kernel(name).title, {width, name == shown(heart).version()}))
      choose(heart, name);
    ImGui::SameLine();
  }
  const bool first = shown(heart).builds_on.empty();
  if (ui::button("Diff", "What changed since the version before (Enter)",
                 {width, as_diff && !first, first ? "No version comes before this one" : ""}))
    as_diff = !as_diff;
}

void SourceView::draw(Heart& heart, ui::Rect where) {
  if (std::exchange(running_, heart.main().setup.kernel) != heart.main().setup.kernel) unavailable_.clear();
  if (!heart.services.presenting)
    ui::area("versions", ui::cut_top(where, ImGui::GetFrameHeight()), [&] { draw_buttons(heart); });
  ui::card("source", where, [&] {
    const KernelInfo& kernel = shown(heart);
    if (as_diff && !kernel.builds_on.empty()) {
      const KernelInfo& earlier = find_kernel(kernel.builds_on);
      ui::title(fmt::format("From {} to {}", heading_of(earlier), heading_of(kernel)));
      return ui::code_diff(("diff " + kernel.name).c_str(), text_of(earlier), text_of(kernel));
    }
    if (kernel.is_a_users()) return ui::code(kernel.name.c_str(), text_of(kernel));
    const std::vector<std::string> names = files(heart);
    if (std::ranges::count(names, file_) == 0 || names.front() != main_file_) file_ = main_file_ = names.front();
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    for (const std::string& name : names) {
      const float width = ui::text_width(name, ImGui::GetFontSize()) + ui::px(40);
      if (name != names.front() && ImGui::GetItemRectMax().x + width < right) ImGui::SameLine();
      if (ui::button(name, "", {.selected = name == file_})) file_ = name;
    }
    const auto& main_text = heart.main().layout.main_text;
    ui::code(file_.c_str(),
             main_text && file_ == heart.main().layout.sources.front() ? *main_text : embedded(folder + file_));
  });
}

}  // namespace rotor::app::heart
