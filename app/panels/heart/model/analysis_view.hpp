#pragma once

#include <optional>

#include "app/panels/heart/heart.hpp"
#include "sim/cardiac/live/restitution.hpp"
#include "support/synchronized.hpp"
#include "support/worker.hpp"

namespace rotor::app::heart {

// The column that explains breakup: the beats at the probes, the restitution curve and the space-time plot.
class AnalysisView {
 public:
  explicit AnalysisView(Heart& heart) : heart_(heart) {}

  // In the background. The curve before it stays in the plot, if it was of the same scenario.
  void measure();
  bool has_present_curve() const { return measured_ && !curve_is_outdated(); }
  bool measuring() const { return worker_.unfinished() > 0; }
  cardiac::RestitutionCurve curve() const { return curve_->get(); }

  // Once a frame.
  void update();
  void draw(ui::Rect where);

 private:
  void draw_buttons();
  void plot_restitution(float height) const;
  void plot_space_time(float height);
  bool curve_is_outdated() const;

  Heart& heart_;
  std::shared_ptr<const cardiac::Scenario> measured_;
  // Each measurement has its own, so that one which is being cancelled cannot write to the next one's.
  std::shared_ptr<Synchronized<cardiac::RestitutionCurve>> curve_ =
      std::make_shared<Synchronized<cardiac::RestitutionCurve>>();
  cardiac::RestitutionCurve earlier_curve_;
  std::optional<render::Texture> space_time_;
  Worker worker_{[this](const std::string& error) { heart_.services.notices.error(error); }};
};

}  // namespace rotor::app::heart
