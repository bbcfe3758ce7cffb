#include "app/panels/heart/model/model_editor.hpp"

#include "app/shell/window.hpp"
#include "sim/cardiac/model/cell_model.hpp"
#include "support/files.hpp"

namespace rotor::app::heart {
using namespace cardiac;

void ModelEditor::apply(std::string text) {
  worker_.cancel();
  ++awaited_;
  worker_.post([this, text = std::move(text), scenario = heart_.main().run_state.scenario,
                setup = heart_.main().setup](const std::stop_token& superseded) {
    std::function<void()> result = [] {};
    try {
      if (!superseded.stop_requested()) {
        const ModelChange change = edited_model(*scenario, text);
        compile_ahead(change.dynamics, setup, scenario->is_stepped_as_voxels());
        result = [this, change, title = scenario->title] {
          problem_.reset();
          heart_.client.post([change, title](Session& session) {
            if (session.simulation().scenario().title == title)
              session.change_model(change.dynamics, change.longest_dt);
          });
        };
      }
    } catch (const std::exception& error) {
      const auto* const in_text = dynamic_cast<const cell::ModelError*>(&error);
      result = [this, problem = Problem{describe(error), text, in_text != nullptr ? in_text->line : 0}] {
        refuse_text(problem);
      };
    }
    results_.with([&](auto& results) { results.push_back(std::move(result)); });
    Window::wake();
  });
}

void ModelEditor::refuse_text(Problem problem) {
  if (!heart_.view.shows(Column::equations)) heart_.services.notices.error(problem.message);
  problem_ = std::move(problem);
}

void ModelEditor::update() {
  if (const std::string& title = heart_.main().scenario().title; title != title_) {
    title_ = title;
    problem_.reset();
  }
  for (const std::function<void()>& result : results_.exchange({})) {
    --awaited_;
    result();
  }
  for (const BlowUpReport& report : heart_.client.take_blow_ups()) {
    if (report.refused_equations.empty()) {
      heart_.services.notices.info(report.text);
    } else {
      refuse_text({report.text, report.refused_equations, report.line});
    }
  }
  look_at_file();
}

bool ModelEditor::look_at_file() {
  const std::optional<Dynamics>& model = heart_.main().scenario().model;
  const std::filesystem::path file = model ? model->cell->file : "";
  if (std::exchange(file_, file) != file) watcher_ = FileWatcher({file});
  if (file.empty() || !watcher_.changed()) return false;
  try {
    apply(read_file(file, cell::max_model_bytes));
  } catch (const InputError& error) {
    heart_.services.notices.error(error.what());
  }
  return true;
}

}  // namespace rotor::app::heart
