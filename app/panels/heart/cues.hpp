#pragma once

#include "app/panels/heart/comparison_view.hpp"
#include "app/panels/heart/measurements.hpp"
#include "app/panels/heart/model/analysis_view.hpp"
#include "app/panels/heart/model/model_editor.hpp"
#include "app/panels/heart/race_view.hpp"
#include "app/panels/heart/source_view.hpp"
#include "app/panels/heart/user/check_view.hpp"

namespace rotor::app::heart {

// The parts of the panel that cues act on.
struct CueTargets {
  Heart& heart;
  ModelEditor& editor;
  AnalysisView& analysis;
  Measurements& measurements;
  ComparisonView& comparison;
  SourceView& source;
  WarpView& warp;
  CheckView& check;
  RaceView& race;
};

lecture::Controls heart_cues(const CueTargets& parts);
// The keys that choose what is shown.
std::vector<lecture::Key> view_keys(const CueTargets& parts);
// Throws InputError for a name that no kernel has. A user's versions come and go, so theirs all pass.
void check_kernel_name(const std::string& name);

}  // namespace rotor::app::heart
