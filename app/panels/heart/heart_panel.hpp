#pragma once

#include "app/panels/heart/comparison_view.hpp"
#include "app/panels/heart/exporter.hpp"
#include "app/panels/heart/measurements.hpp"
#include "app/panels/heart/model/analysis_view.hpp"
#include "app/panels/heart/model/equations_view.hpp"
#include "app/panels/heart/race_view.hpp"
#include "app/panels/heart/source_view.hpp"
#include "app/panels/heart/speed_monitor.hpp"
#include "app/panels/heart/user/check_view.hpp"
#include "app/panels/heart/warp/warp_view.hpp"
#include "app/shell/file_panel.hpp"

namespace rotor::app::heart {

class HeartPanel final : public FilePanel {
 public:
  HeartPanel(Services& services, cardiac::Session session);

  std::string name() const override { return "heart"; }
  std::string title() const override { return "Heart"; }
  std::vector<std::string> extensions() const override;
  Show read(const std::filesystem::path& file) override;
  bool exporting() const override { return exporter_.png_wanted() || exporter_.strip.busy(); }
  void draw(ui::Rect area) override;
  bool animating() const override;
  bool poll() override { return heart_.users.poll() || editor_.look_at_file() || reload_saved_scenario(); }
  void set_visible(bool visible) override;
  std::vector<Shortcut> shortcuts() override;
  std::vector<GlobalShortcut> global_shortcuts() override;
  lecture::Controls cue_controls() override;
  std::string status() const override;
  std::string summary() const override;
  render::ImageNotes image_notes() const override { return exporter_.notes(); }

  Heart& heart() { return heart_; }
  Exporter& exporter() { return exporter_; }
  Measurements& measurements() { return measurements_; }
  const ComparisonView& comparison() const { return comparison_; }
  const ModelEditor& editor() const { return editor_; }
  const AnalysisView& analysis() const { return analysis_; }
  const WarpView& warp() const { return warp_; }
  const CheckView& check_view() const { return check_; }
  const CardsView& cards() const { return cards_; }
  const SpeedMonitor& speed() const { return speed_; }

 private:
  bool reload_saved_scenario();
  void exchange_with_session();
  void follow_volume(bool new_picture);
  void suspend_session_if_needed();
  void draw_controls(ui::Rect where);
  void draw_stage(ui::Rect where);
  void draw_column(ui::Rect where);
  void draw_kernel_column(ui::Rect where);

  Heart heart_;
  Exporter exporter_{heart_};
  TissueWidget tissue_;
  ModelEditor editor_{heart_};
  EquationsView equations_;
  AnalysisView analysis_{heart_};
  SpeedMonitor speed_;
  SourceView source_;
  ComparisonView comparison_;
  WarpView warp_;
  CheckView check_{warp_};
  CardsView cards_;
  RaceView race_;
  Measurements measurements_;
  bool visible_ = true;
  bool suspended_ = false;
  std::optional<cardiac::Anatomy::Kind> shape_;

  // For the rate that really reaches the screen, once the start is over.
  int pictures_ = 0;
  double updates_at_start_ = 0;
  double delivered_rate_ = 0;
  Stopwatch since_start_;
};

}  // namespace rotor::app::heart
