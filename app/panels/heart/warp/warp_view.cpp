#include "app/panels/heart/warp/warp_view.hpp"

#include "app/panels/heart/overlays.hpp"
#include "app/panels/heart/paging_keys.hpp"
#include "app/panels/heart/user/cell_map.hpp"
#include "app/panels/heart/warp/pictures.hpp"
#include "app/ui/code.hpp"
#include "app/ui/widgets.hpp"
#include "sim/cardiac/kernels/assignment/version.hpp"
#include "sim/cardiac/kernels/block_shape.hpp"
#include "support/embedded.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

constexpr BlockShape wide_block{32, 4}, tall_block{4, 32};
constexpr int max_traced_grid = 4096;

constexpr int max_users_grid = 512;  // a stray access may lie anywhere, and its map shows all that is between

std::vector<std::string> versions_of(const Heart& heart) {
  std::vector<std::string> names(version_names.begin(), version_names.end());
  for (const auto& version : users_versions(heart.users.running())) names.push_back(version.first);
  return names;
}

void set_block(Heart& heart, BlockShape block) {
  heart.client.change_setup([block](Setup& setup) { setup = block.applied_to(setup); });
}

bool has_block(const Heart& heart, BlockShape block) {
  return block_options.name_in(heart.main().setup) == name_of(block);
}

}  // namespace

void WarpView::update(const Heart& heart) {
  if (const auto result = finished_.exchange(nullptr); result && result->request == requested_) {
    // With another block or shape it stays on its line, so that the two can be compared.
    const bool same_code =
        !steps_.empty() && !result->request.table && shown_->request.setup.kernel == result->request.setup.kernel;
    const std::shared_ptr<const WarpResult> earlier = std::exchange(shown_, result);
    if (!same_code) steps_.clear();
    result->request.finding != nullptr ? go_to_guilty_thread() : choose_warp(warp_);
  }
  if (heart.view.shown_stage() != Stage::warp) {
    finding_ = nullptr;
    return;
  }

  const std::string& version = heart.main().kernel().version();
  const std::vector<std::string> versions = versions_of(heart);
  if (std::exchange(running_, version) != version && std::ranges::count(versions, version) != 0 && finding_ == nullptr)
    version_ = version;
  if (finding_ == nullptr && std::ranges::count(versions, version_) == 0) version_ = version_names[0];
  const Setup& setup = heart.main().setup;
  WarpRequest request{{version_, setup.precision, setup.options},
                      std::min(heart.main().scenario().n, max_traced_grid),
                      cell_,
                      shows_table,
                      heart.users.running()};
  for (const auto& [name, users] : users_versions(request.file)) {
    if (name == version_) request.version = users, request.n = std::min(request.n, max_users_grid);
  }
  if (finding_ != nullptr && !shows_table) request.version = accused_, request.finding = finding_;
  if (std::exchange(requested_, request) == request) return;
  worker_.cancel();
  worker_.post([this, request](const std::stop_token& stop) {
    if (stop.stop_requested()) return;
    auto result = std::make_shared<const WarpResult>(emulate(request, stop));
    if (!stop.stop_requested()) finished_.exchange(std::move(result));
  });
}

void WarpView::show_finding(std::shared_ptr<const check::Result> version, int finding, const std::string& name) {
  accused_ = std::move(version);
  finding_ = &accused_->findings.at(finding);
  version_ = name;
  shows_table = false;
  requested_.reset();
  steps_.clear();
  shown_.reset();
}

int WarpView::guilty_lane() const {
  if (shown_->request.finding == nullptr || shown_->launches.empty()) return -1;
  const auto thread =
      static_cast<int>(shown_->launches[0].trace.shape.block.number_of(shown_->request.finding->witness->site.thread));
  return thread / emulator::warp_size == warp_ ? thread % emulator::warp_size : -1;
}

void WarpView::go_to_guilty_thread() {
  steps_.clear();
  if (shown_->launches.empty()) return;
  const check::Site& site = shown_->request.finding->witness->site;
  choose_warp(static_cast<int>(shown_->launches[0].trace.shape.block.number_of(site.thread)) / emulator::warp_size);
  // The compiler splits a line into several steps, of which one has the guilty access.
  const int lane = std::max(guilty_lane(), 0);
  const std::optional<emulator::Address> address = shown_->request.finding->witness->address;
  const auto likeness = [&](const Step& step) {
    const auto touches = std::ranges::count_if(step.line->accesses, [&](const emulator::Access& access) {
      return emulator::has_lane(access.lanes, lane) && (!address || access.addresses[lane] == address);
    });
    return std::tuple(step.line->line == site.line, emulator::has_lane(step.line->lanes.active, lane), touches);
  };
  if (!steps_.empty()) position_ = static_cast<int>(std::ranges::max_element(steps_, {}, likeness) - steps_.begin());
}

int WarpView::warps() const {
  return shown_ && !shown_->launches.empty() ? static_cast<int>(shown_->launches.back().trace.warps.size()) : 1;
}

void WarpView::choose_warp(int warp) {
  if (!shown_) return;
  const Step before = steps_.empty() ? Step{} : steps_[position_];
  warp_ = std::clamp(warp, 0, warps() - 1);
  steps_.clear();
  for (const LaunchTrace& launch : shown_->launches) {
    if (warp_ >= std::ssize(launch.trace.warps)) continue;
    for (const emulator::LineStep& line : launch.trace.warps[warp_]) steps_.push_back({&launch, &line});
  }
  // At first, the line with the most accesses. Afterwards, the nearest step like the one that was shown.
  const auto unlikeness = [&](const Step& step) -> std::ptrdiff_t {
    if (before.line == nullptr) return -std::ssize(step.line->accesses);
    const bool same_line = step.launch->kernel == before.launch->kernel && step.line->line == before.line->line;
    return (same_line ? 0 : 2000) + (step.line->accesses.size() == before.line->accesses.size() ? 0 : 1000) +
           std::abs(&step - steps_.data() - position_);
  };
  position_ = steps_.empty() ? 0 : static_cast<int>(std::ranges::min_element(steps_, {}, unlikeness) - steps_.begin());
}

void WarpView::go_to_line(int line) {
  const auto interest = [line](const Step& step) {
    return step.line->line == line ? 1 + step.line->accesses.size() : 0;
  };
  const auto found = std::ranges::max_element(steps_, {}, interest);
  if (found == steps_.end() || interest(*found) == 0) refuse("this warp of {} does nothing on line {}", version_, line);
  position_ = static_cast<int>(found - steps_.begin());
}

void WarpView::move_by(int steps) {
  position_ = std::max(std::min(position_ + steps, static_cast<int>(steps_.size()) - 1), 0);
}

// On a GPU the wave then runs on that version too. An emulated one would only take the processor away from this view.
void WarpView::choose_version(Heart& heart, const std::string& version) {
  version_ = version;
  finding_ = nullptr;
  if (heart.main().kernel().is_emulated()) return heart.choose_kernel(emulated_name(version_));
  if (can_run({version_, heart.main().setup.precision})) heart.choose_kernel(version_);
}

std::vector<Shortcut> WarpView::shortcuts(Heart& heart) {
  std::vector<Shortcut> keys =
      paging_keys("←  →", "Previous, next line; also Page Up and Down", [this](int by) { move_by(by); }, true);
  const std::vector<Shortcut> others{
      {ImGuiKey_Home, "", "", [this] { position_ = 0; }},
      {ImGuiKey_UpArrow, "↑  ↓", "Previous, next warp", [this] { choose_warp(warp_ - 1); }, true},
      {ImGuiKey_DownArrow, "", "", [this] { choose_warp(warp_ + 1); }, true},
      {ImGuiMod_Shift | ImGuiKey_B, "1 to 5  Shift+B", "Version; 32 × 4 or 4 × 32",
       [&heart] { set_block(heart, has_block(heart, wide_block) ? tall_block : wide_block); }},
      {ImGuiKey_Enter, "Enter", "The table", [this] { shows_table = !shows_table; }}};
  keys.insert(keys.end(), others.begin(), others.end());
  ImGuiKeyChord digit = ImGuiKey_1;
  for (const std::string& version : versions_of(heart)) {
    if (digit <= ImGuiKey_9)
      keys.push_back({digit++, "", "", [this, &heart, version] { choose_version(heart, version); }});
  }
  return keys;
}

void WarpView::draw_buttons(Heart& heart) {
  const std::vector<std::string> versions = versions_of(heart);
  const float width = ui::share_of_row(static_cast<int>(versions.size()) + 3);
  for (const std::string& version : versions) {
    if (ui::button(version + "##warp", find_kernel(version).title, {width, version_ == version}))
      choose_version(heart, version);
    ImGui::SameLine();
  }
  for (const BlockShape block : {wide_block, tall_block}) {
    if (ui::button(fmt::format("{} × {}", block.width, block.height), "The block's width and height (Shift+B)",
                   {width, has_block(heart, block)}))
      set_block(heart, block);
    ImGui::SameLine();
  }
  if (ui::button("Table", "Loads, stores, sectors and launches of every version (Enter)", {width, shows_table}))
    shows_table = !shows_table;
}

void WarpView::draw_step_buttons() {
  const float width = ui::share_of_row(5);
  const auto button = [&](const char* label, const char* tip, bool possible) {
    const bool clicked = ui::button(label, tip, {width, false, possible ? "" : "There is none"});
    ImGui::SameLine();
    return clicked;
  };
  if (button("First line", "Home", position_ > 0)) move_by(-position_);
  if (button("Previous line", "←", position_ > 0)) move_by(-1);
  if (button("Next line", "→", position_ + 1 < std::ssize(steps_))) move_by(1);
  if (button("Previous warp", "↑", warp_ > 0)) choose_warp(warp_ - 1);
  if (button("Next warp", "↓", warp_ + 1 < warps())) choose_warp(warp_ + 1);
}

void WarpView::draw_block_picker(Heart& heart, ui::Rect where) {
  heart.tissue_pixels = where.size().x * ImGui::GetIO().DisplayFramebufferScale.x;
  ui::area("picker", where, [&] {
    ImGui::InvisibleButton("tissue", where.size());
    ui::name_widget("Block picker");
    const Scene scene{heart, *ImGui::GetWindowDrawList(), where, {}};
    if (shown_->request.finding != nullptr) return draw_witness(where, *shown_->request.finding->witness);
    if (ImGui::IsItemActive()) {
      const Point point = scene.camera.to_tissue(ImGui::GetMousePos(), where);
      cell_ = {std::clamp(point.x, 0.0, 1.0), std::clamp(point.y, 0.0, 1.0)};
    }
    draw_field(scene, ImGui::GetIO().DisplaySize);
    const LaunchTrace& launch = shown_->launches.back();
    const double width = launch.layout.width / static_cast<double>(shown_->request.n),
                 height = launch.layout.height / static_cast<double>(shown_->request.n);
    const emulator::Index3 block = launch.trace.block;
    const ImVec2 min = scene.at({block.x * width, block.y * height}),
                 max = scene.at({(block.x + 1) * width, (block.y + 1) * height});
    scene.list.AddRectFilled(min, max + ImVec2(1, 1), IM_COL32(90, 225, 255, 255));
    draw_ring(scene.list, (min + max) / 2, std::max(max.x - min.x, max.y - min.y) / 2 + ui::px(12), IM_COL32_WHITE,
              ui::px(2));
    ui::draw_label(scene.list, "Click a block", {where.centre().x, where.max.y - ui::px(8)}, {0.5F, 1},
                   ui::px(ui::small_text), IM_COL32_WHITE, overlay_plate);
  });
}

void WarpView::draw_step(const Step& step) const {
  const emulator::BlockTrace& trace = step.launch->trace;
  ui::title(fmt::format("{}, block ({}, {}) of {} × {} threads, warp {}", shown_->request.setup.kernel, trace.block.x,
                        trace.block.y, trace.shape.block.x, trace.shape.block.y, warp_));
  if (const check::Finding* const finding = shown_->request.finding) {
    ui::text(finding->message, finding->is_fault() ? ui::palette().danger : ui::palette().muted);
    draw_lanes(*step.line, guilty_lane());
    return draw_accesses(*step.launch, *step.line, guilty_lane(), finding->witness->address);
  }
  int requests = 0, sectors = 0, conflicts = 0;
  for (const Step& each : steps_) {
    for (const emulator::TracedAccess& access : each.line->accesses) {
      requests += access.space == emulator::Space::global ? 1 : 0;
      sectors += access.sectors;
      conflicts += access.shared.bank_conflicts;
    }
  }
  {
    const ui::FontScope large(ui::Face::bold, ui::large_text);
    ui::text(fmt::format("In all, this warp costs {} sectors in {} requests, and {} bank conflict{}", sectors, requests,
                         conflicts, conflicts == 1 ? "" : "s"),
             ui::palette().accent);
  }
  draw_lanes(*step.line);
  draw_accesses(*step.launch, *step.line);
}

void WarpView::draw(Heart& heart, ui::Rect where) {
  const bool controls = !heart.services.presenting;
  if (controls) ui::area("versions", ui::cut_top(where, ImGui::GetFrameHeight()), [&] { draw_buttons(heart); });
  if (steps_.empty()) {
    return ui::card("table", where, [&] {
      if (!shown_) return ui::title("Emulating");
      if (!shown_->error.empty())
        return ui::text("This view needs the emulator: " + shown_->error, ui::palette().warning);
      draw_count_table(shown_->counts, shown_->request.setup);
    });
  }
  if (controls) ui::area("steps", ui::cut_bottom(where, ImGui::GetFrameHeight()), [&] { draw_step_buttons(); });
  ui::Rect top = ui::cut_top(where, std::floor(0.33F * where.size().y));
  draw_block_picker(heart, ui::cut_right(top, std::min(top.size().y, top.size().x / 3)));
  const Step& step = steps_[position_];
  ui::card("source", top, [&] {
    const auto& users_text = step.launch->layout.main_text;
    ui::code_at_line("source", users_text ? *users_text : embedded("sim/cardiac/kernels/" + step.launch->source),
                     step.line->line);
  });
  ui::card("step", where, [&] { draw_step(step); });
}

}  // namespace rotor::app::heart
