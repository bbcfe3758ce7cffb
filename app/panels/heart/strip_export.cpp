#include "app/panels/heart/strip_export.hpp"

#include "app/figure.hpp"
#include "app/panels/heart/quantities.hpp"
#include "app/panels/heart/tissue_picture.hpp"
#include "app/tissue_image.hpp"
#include "support/files.hpp"

namespace rotor::app::heart {
using namespace cardiac;

void StripExport::ask_for_times() {
  const double scale = heart_.main().scenario().scales().time;
  const double step = round_step_below(std::max(heart_.main().run_state.time, 40 * scale) / 4);
  heart_.services.prompt =
      Prompt{"Save a strip of times",
             {{"Times, past or to come", fmt::format("{:g}, {:g}, {:g}, {:g}", step, 2 * step, 3 * step, 4 * step)}},
             "Save",
             [this](const std::vector<Prompt::Field>& fields) { start(parse_times(fields[0].text)); }};
}

void StripExport::start(std::vector<double> times) {
  if (heart_.snapshot().layer.kind != Layer::Kind::potential)
    refuse("This view's colour bar changes with time. Choose Excitation or Phase for a strip.");
  times_ = std::move(times);
  strip_ = {};
  title_ = heart_.main().scenario().title;
  notes_ = image_notes(heart_.main().run_state, heart_.main().setup);
  std::ranges::find(notes_, "Simulated time", &render::ImageNotes::value_type::first)->second =
      fmt::to_string(fmt::join(times_, ", "));
  interrupted_ = std::make_shared<std::optional<Session>>();
  go_to_next_time();
}

void StripExport::go_to_next_time() {
  heart_.client.post([interrupted = interrupted_, time = times_[strip_.size()]](Session& session) {
    if (!*interrupted) {
      session.swap_with(interrupted->emplace(session.copy_before(time)));
    } else if (Simulation later = (*interrupted)->copy_before(time); later.time() > session.simulation().time()) {
      Session copy(std::move(later));
      session.swap_with(copy);
    }
    session.go_to(time);
  });
}

void StripExport::cancel() {
  if (std::exchange(times_, {}).empty()) return;
  heart_.client.post([interrupted = std::move(interrupted_), title = title_](Session& session) {
    if (*interrupted && session.simulation().scenario().title == title) session.swap_with(**interrupted);
  });
}

std::string StripExport::progress() const { return fmt::format("{} of {}", strip_.size() + 1, times_.size()); }

void StripExport::update() {
  if (!busy()) return;
  const Snapshot& snapshot = heart_.snapshot();
  const bool has_stopped = heart_.client.has_seen_commands() && !snapshot.is_hurrying;
  if (has_stopped && !snapshot.running && !heart_.client.settled()) return;
  const double time = times_[strip_.size()], late = heart_.main().run_state.time - time;
  const bool has_arrived = !snapshot.running && late >= 0 && late <= 2 * heart_.main().run_state.dt() &&
                           heart_.main().scenario().title == title_ && snapshot.layer.kind == Layer::Kind::potential;
  if (heart_.view.shown_stage() != Stage::tissue || (has_stopped && !has_arrived)) {
    heart_.services.notices.info("The strip was interrupted, and is not saved");
    return cancel();
  }
  if (!has_stopped) return;
  strip_.add(render_tissue(heart_, 2 * render::PictureStrip::picture_side, heart_.view.camera, false),
             time_label(time, heart_.main().scenario()));
  if (strip_.size() < times_.size()) return go_to_next_time();
  heart_.services.exports.save_png(file_name_from(title_) + "-strip",
                                   strip_.compose(colour_bar_of({heart_, *ImGui::GetWindowDrawList()})), notes_);
  cancel();
}

}  // namespace rotor::app::heart
