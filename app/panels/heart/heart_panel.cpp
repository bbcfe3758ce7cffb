#include "app/panels/heart/heart_panel.hpp"

#include <fmt/format.h>

#include "app/panels/heart/cues.hpp"
#include "app/panels/heart/heart_files.hpp"
#include "app/panels/heart/kernel_facts.hpp"
#include "app/panels/heart/keys.hpp"
#include "app/panels/heart/model/model_kernels.hpp"
#include "app/panels/heart/physiology_plots.hpp"
#include "app/panels/heart/tabs.hpp"
#include "app/panels/heart/transport.hpp"
#include "app/panels/heart/volume/projection.hpp"
#include "support/files.hpp"
#include "support/units.hpp"

namespace rotor::app::heart {
namespace {
using namespace cardiac;

constexpr int pictures_to_start = 30;

}  // namespace

HeartPanel::HeartPanel(Services& services, Session session) : heart_(services, std::move(session)) {}

std::vector<std::string> HeartPanel::extensions() const {
  return {".toml", state_extension, model_extension, ".vti", ".vtk", ".json", ".csv", ".cu"};
}

FilePanel::Show HeartPanel::read(const std::filesystem::path& file) {
  if (lower_case_extension(file) == ".cu")
    return [this, source = check::read_source(absolute(file))](const Loading& loading) {
      heart_.users.open(source, loading);
    };
  if (const std::string extension = lower_case_extension(file); extension != ".json" && extension != ".csv")
    return read_heart_file(heart_, file);
  return [this, origin = file.filename().string(), rows = read_benchmarks(file)](const Loading&) {
    cards_.add(origin, rows);
    heart_.view.tab = Tab::kernel;
    heart_.view.stage = Stage::cards;
  };
}

bool HeartPanel::animating() const {
  return heart_.snapshot().running || !heart_.client.settled() || exporter_.busy() || measurements_.running() ||
         warp_.busy() || editor_.busy() || analysis_.measuring() || heart_.users.busy() || check_.difference().busy() ||
         suspended_ || heart_.picture_will_sharpen || (heart_.view.turns && shape_);
}

void HeartPanel::set_visible(bool visible) {
  visible_ = visible;
  suspend_session_if_needed();
}

void HeartPanel::suspend_session_if_needed() {
  const bool suspended = !visible_ || measurements_.running();
  if (std::exchange(suspended_, suspended) != suspended)
    heart_.client.post([suspended](Session& session) { session.pacer().suspended = suspended; });
}

std::vector<Shortcut> HeartPanel::shortcuts() {
  std::vector<Shortcut> keys = heart_shortcuts(heart_, exporter_, measurements_);
  if (heart_.view.shows(Column::restitution))
    replace_shortcuts(keys, {{ImGuiKey_Enter, "", "", [this] { analysis_.measure(); }}});
  if (is_model_stage(heart_)) {
    std::erase_if(keys, [](const Shortcut& shortcut) { return shortcut.key == ImGuiKey_Enter; });
    return keys;
  }
  const Stage stage = heart_.view.shown_stage();
  if (comparison_.active()) replace_shortcuts(keys, comparison_.shortcuts(heart_));
  if (stage == Stage::source) replace_shortcuts(keys, source_.shortcuts(heart_));
  if (stage == Stage::warp) replace_shortcuts(keys, warp_.shortcuts(heart_));
  if (stage == Stage::check) replace_shortcuts(keys, check_.shortcuts(heart_));
  if (stage == Stage::cards) replace_shortcuts(keys, cards_.shortcuts());
  return keys;
}

std::vector<Panel::GlobalShortcut> HeartPanel::global_shortcuts() {
  return {{ImGuiKey_F2, "F2", "Compare the kernel versions, or go back", [&view = heart_.view](bool was_in_front) {
             const bool ends = was_in_front && view.shown_stage() == Stage::comparison;
             view.tab = ends ? Tab::tissue : Tab::kernel;
             view.stage = ends ? Stage::tissue : Stage::comparison;
           }}};
}

lecture::Controls HeartPanel::cue_controls() {
  return heart_cues({heart_, editor_, analysis_, measurements_, comparison_, source_, warp_, check_, race_});
}

// Not while another run stands in for it.
bool HeartPanel::reload_saved_scenario() {
  if (comparison_.active() || exporter_.strip.busy() || !heart_.scenario_file.was_saved()) return false;
  heart_.services.files_to_open.push_back(heart_.scenario_file.file());
  return true;
}

std::string HeartPanel::status() const {
  const Snapshot::Lane& lane = heart_.main();
  const Backend& backend = *lane.kernel().backend;
  const std::string& no_interop = heart_.client.no_interop_reason();
  const Extent extent = lane.scenario().extent();
  std::string cells = fmt::format("{} × {}", extent.x, extent.y);
  if (lane.scenario().anatomy) cells += fmt::format(" × {}", extent.z);
  if (lane.cells != extent.cells())
    cells = fmt::format("{} of {}", format_count(static_cast<double>(lane.cells)), cells);
  std::string line = fmt::format("{} on {}  ·  {} cells in {}", lane.kernel().name, backend.hardware(), cells,
                                 name_of(lane.setup.precision));
  if (!backend.traits.shares_host_memory)
    line += no_interop.empty() ? "  ·  CUDA-GL interop" : "  ·  no interop, so the picture is copied: " + no_interop;
  if (lane.seconds_per_step > 0) line += fmt::format("  ·  {} a step", format_seconds(lane.seconds_per_step));
  if (exporter_.recording()) line += fmt::format("  ·  recording, {} frames", exporter_.recorded_frames());
  return line;
}

std::string HeartPanel::summary() const {
  if (pictures_ <= pictures_to_start || heart_.main().kernel().is_emulated()) return status();
  return fmt::format("{}\n{} cell updates and {:.1f} new pictures a second, by the clock", status(),
                     format_count(delivered_rate_), (pictures_ - pictures_to_start) / since_start_.seconds());
}

void HeartPanel::follow_volume(bool new_picture) {
  constexpr double radians_a_second = 0.2, seconds_a_recorded_frame = 1.0 / 30, longest_frame = 0.25;
  View& view = heart_.view;
  const std::optional<Anatomy>& anatomy = heart_.main().scenario().anatomy;
  const auto shape = anatomy ? std::optional(anatomy->kind) : std::nullopt;
  // All that a slab has to show is inside it.
  if (std::exchange(shape_, shape) != shape) {
    view.see_through = shape == Anatomy::Kind::slab;
    view.cut_towards.reset();
  }
  heart_.picture_will_sharpen = false;
  heart_.is_recorded = exporter_.recording();
  if (!view.turns || ImGui::IsAnyMouseDown()) return;
  // A film turns evenly, however long its frames take to make.
  const double recorded = new_picture && heart_.snapshot().is_recorded_frame ? seconds_a_recorded_frame : 0;
  const double seconds = heart_.is_recorded ? recorded : std::min<double>(ImGui::GetIO().DeltaTime, longest_frame);
  orbit(heart_, radians_a_second * seconds, 0);
}

void HeartPanel::exchange_with_session() {
  const bool new_picture = heart_.client.receive();
  if (new_picture) {
    heart_.trails.follow(heart_.main().run_state.time / heart_.main().scenario().scales().time,
                         heart_.main().tip_scan.tips);
    speed_.observe(heart_.snapshot());
    if (++pictures_ <= pictures_to_start) {
      updates_at_start_ = heart_.snapshot().cell_updates;
      since_start_.restart();
    } else {
      delivered_rate_ = (heart_.snapshot().cell_updates - updates_at_start_) / since_start_.seconds();
    }
  }
  if (heart_.users.update(heart_)) heart_.view.tab = Tab::kernel, heart_.view.stage = Stage::check;
  follow_volume(new_picture);
  exporter_.update(new_picture);
  measurements_.update(heart_, cards_);
  if (!is_model_stage(heart_)) race_.update(heart_);
  editor_.update();
  reload_saved_scenario();
  analysis_.update();
  heart_.request_layer();
  // A recording is of one run, and the comparison has its own.
  if (exporter_.recording() && comparison_.about_to_switch(heart_)) exporter_.stop_recording();
  comparison_.update(heart_);
  if (!is_model_stage(heart_)) warp_.update(heart_);
  suspend_session_if_needed();
  if (exporter_.writer_is_behind()) return;
  heart_.client.request(
      exporter_.needs_every_cell() ? HUGE_VALF : heart_.tissue_pixels * static_cast<float>(heart_.view.camera.zoom));
}

void HeartPanel::draw(ui::Rect area) {
  exchange_with_session();
  const bool presenting = heart_.services.presenting;
  if (!presenting) draw_controls(ui::cut_controls(area));
  const Stage stage = heart_.view.shown_stage();
  const float transport_height = presenting ? 0 : ImGui::GetFrameHeight() + ui::px(12);

  // The column takes what a square tissue leaves, and gives way altogether in a narrow window.
  const float spare = area.size().x - (area.size().y - transport_height) - ui::px(80);
  const bool needs_room = heart_.view.shows(Column::equations) || heart_.view.shows(Column::restitution);
  const float least_column = needs_room ? std::min(ui::px(680), 0.48F * area.size().x) : ui::px(400);
  const float column_width =
      stage == Stage::tissue ? std::clamp(spare, least_column, std::max(least_column, ui::px(760))) : ui::px(440);
  const float least_width = stage == Stage::source ? ui::px(900) + column_width : 1.9F * column_width;
  const bool fills_the_room =
      stage == Stage::race || stage == Stage::comparison || stage == Stage::warp || stage >= Stage::cards;
  if (!fills_the_room && area.size().x > least_width) {
    draw_column(ui::cut_right(area, column_width));
  }
  if (!presenting && stage != Stage::warp && stage < Stage::cards)
    draw_transport(heart_, ui::cut_bottom(area, ImGui::GetFrameHeight()));
  exporter_.draw_and_save_stage(area, [&] { draw_stage(area); });
}

void HeartPanel::draw_controls(ui::Rect where) {
  const ui::Rect pace =
      ui::cut_bottom(where, ui::card_height(ImGui::GetFrameHeight() + ImGui::GetFrameHeightWithSpacing()));
  ui::card("controls", where, [&] {
    Tab& tab = heart_.view.tab;
    ui::choose_one({{"Tissue", "Scenarios, tools and views (Tab goes to the next page)"},
                    {"Model", "Other cell models, their equations and constants, and restitution"},
                    {"Kernel", "How it is computed, and how fast"},
                    {"Export", "Pictures, films and files"}},
                   tab);
    if (tab == Tab::tissue) draw_tissue_tab(heart_);
    if (tab == Tab::model) draw_model_tab(heart_);
    if (tab == Tab::kernel) draw_kernel_tab(heart_);
    if (tab == Tab::output) draw_export_tab(heart_, exporter_);
  });
  ui::card("pace", pace, [&] { draw_pace_controls(heart_); });
}

void HeartPanel::draw_column(ui::Rect where) {
  if (heart_.view.tab == Tab::kernel) return draw_kernel_column(where);
  if (heart_.view.column == Column::equations) return equations_.draw(heart_, editor_, where);
  if (heart_.view.column == Column::restitution) return analysis_.draw(where);
  draw_physiology_column(heart_, where);
}

void HeartPanel::draw_stage(ui::Rect where) {
  if (is_model_stage(heart_)) return draw_model_stage(heart_, where);
  switch (heart_.view.shown_stage()) {
    case Stage::tissue:
      return tissue_.draw(heart_, where, true);
    case Stage::source:
      return source_.draw(heart_, where);
    case Stage::comparison:
      return comparison_.draw(heart_, where, tissue_);
    case Stage::warp:
      return warp_.draw(heart_, where);
    case Stage::cards:
      return cards_.draw(heart_, where);
    case Stage::check:
      return check_.draw(heart_, where, tissue_);
    case Stage::race:
      return race_.draw(heart_, where, tissue_);
    default:
      return measurements_.draw(heart_, where);
  }
}

void HeartPanel::draw_kernel_column(ui::Rect where) {
  const bool tissue_on_stage = heart_.view.stage == Stage::tissue;
  if (!tissue_on_stage)
    tissue_.draw(heart_, ui::cut_top(where, std::min(where.size().x, 0.46F * where.size().y)), false);
  ui::card("kernel", where, [&] {
    const bool runs =
        heart_.view.stage != Stage::source || is_model_stage(heart_) || source_.shows_the_running_kernel(heart_);
    draw_kernel_idea(runs ? heart_.main().kernel() : source_.shown(heart_));
    if (!runs)
      return ui::note("It cannot run here, so the wave stays on " + heart_.main().setup.kernel + ".",
                      ui::palette().warning);
    ImGui::Separator();
    if (heart_.view.stage != Stage::source) speed_.draw_figures(heart_);
    if (tissue_on_stage) ImGui::Separator();
    if (tissue_on_stage || heart_.view.stage == Stage::source) draw_kernel_resources(heart_);
    if (tissue_on_stage && !heart_.main().kernel().is_emulated())
      speed_.draw_plot(std::max(ImGui::GetContentRegionAvail().y - ui::px(36), ui::px(140)));
  });
}

}  // namespace rotor::app::heart
