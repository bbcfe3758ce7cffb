#include "app/panels/heart/warp/warp_view.hpp"

#include "app/panels/heart/overlays.hpp"
#include "app/panels/heart/paging_keys.hpp"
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
constexpr int counted_grid = 384;  // a whole number of the usual blocks, and of v4t's tiles

WarpView::Result emulate(const WarpView::Request& request, const std::stop_token& stop) try {
  const auto cell = [&](double share) { return std::min(static_cast<int>(share * request.n), request.n - 1); };
  if (!request.table)
    return {request, trace_block(request.setup, request.n, cell(request.cell.x), cell(request.cell.y))};
  WarpView::Result result{request};
  for (const char* version : version_names) {
    if (const auto counts =
            count_accesses({version, request.setup.precision, request.setup.options}, counted_grid, stop))
      result.counts.emplace_back(version, *counts);
  }
  return result;
} catch (const std::exception& error) {
  return {.request = request, .error = describe(error)};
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
    const std::shared_ptr<const Result> earlier = std::exchange(shown_, result);
    if (!same_code) steps_.clear();
    choose_warp(warp_);
  }
  if (heart.view.shown_stage() != Stage::warp) return;

  const std::string& version = heart.main().kernel().version();
  if (std::exchange(running_, version) != version && std::ranges::count(version_names, version) != 0)
    version_ = version;
  const Setup& setup = heart.main().setup;
  const Request request{
      {version_, setup.precision, setup.options}, std::min(heart.main().scenario().n, max_traced_grid), cell_, table_};
  if (std::exchange(requested_, request) == request) return;
  worker_.cancel();
  worker_.post([this, request](const std::stop_token& stop) {
    if (stop.stop_requested()) return;
    auto result = std::make_shared<const Result>(emulate(request, stop));
    if (!stop.stop_requested()) finished_.exchange(std::move(result));
  });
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

void WarpView::move_by(int steps) {
  position_ = std::max(std::min(position_ + steps, static_cast<int>(steps_.size()) - 1), 0);
}

// On a GPU the wave then runs on that version too. An emulated one would only take the processor away from this view.
void WarpView::choose_version(Heart& heart, int index) {
  version_ = version_names.at(index);
  if (heart.main().kernel().is_emulated()) return heart.choose_kernel(emulated_name(version_));
  if (can_run({version_})) heart.choose_kernel(version_);
}

std::vector<Shortcut> WarpView::shortcuts(Heart& heart) {
  std::vector<Shortcut> keys =
      paging_keys("←  →", "Previous, next line; also Page Up and Down", [this](int by) { move_by(by); }, true);
  const std::vector<Shortcut> others{
      {ImGuiKey_Home, "", "", [this] { position_ = 0; }},
      {ImGuiKey_UpArrow, "↑  ↓", "Previous, next warp", [this] { choose_warp(warp_ - 1); }, true},
      {ImGuiKey_DownArrow, "", "", [this] { choose_warp(warp_ + 1); }, true},
      {ImGuiKey_B, "1 to 5  B  Enter", "Version; 32 × 4 or 4 × 32; the table",
       [&heart] { set_block(heart, has_block(heart, wide_block) ? tall_block : wide_block); }},
      {ImGuiKey_Enter, "", "", [this] { table_ = !table_; }}};
  keys.insert(keys.end(), others.begin(), others.end());
  for (int i = 0; i < std::ssize(version_names); ++i)
    keys.push_back({ImGuiKey_1 + i, "", "", [this, &heart, i] { choose_version(heart, i); }});
  return keys;
}

void WarpView::draw_buttons(Heart& heart) {
  const float width = ui::share_of_row(static_cast<int>(version_names.size()) + 3);
  for (int i = 0; i < std::ssize(version_names); ++i) {
    if (ui::button(fmt::format("{}##warp", version_names[i]), fmt::format("Key {}", i + 1),
                   {width, version_ == version_names[i]}))
      choose_version(heart, i);
    ImGui::SameLine();
  }
  for (const BlockShape block : {wide_block, tall_block}) {
    if (ui::button(fmt::format("{} × {}", block.width, block.height), "The block's width and height (B)",
                   {width, has_block(heart, block)}))
      set_block(heart, block);
    ImGui::SameLine();
  }
  if (ui::button("Table", "Loads, stores, sectors and launches of every version (Enter)", {width, table_}))
    table_ = !table_;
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
    ui::code_at_line("source", embedded("sim/cardiac/kernels/" + step.launch->source), step.line->line);
  });
  ui::card("step", where, [&] { draw_step(step); });
}

}  // namespace rotor::app::heart
