#pragma once

#include <memory>

#include "app/panels/heart/cards_view.hpp"
#include "sim/cardiac/measure/benchmark_job.hpp"

namespace rotor::app::heart {

// The three stages that measure: speed-ups, the block sweep and the roofline.
class Measurements {
 public:
  // For the chart on the stage. Does nothing while a measurement is running.
  void start(const Heart& heart);
  bool running() const;
  // Applies the best block shape when a sweep has finished, and adds finished speed-ups to the cards.
  void update(Heart& heart, CardsView& cards);
  void draw(Heart& heart, ui::Rect where);

  const cardiac::BenchmarkJob* versions() const { return versions_.get(); }
  const cardiac::BenchmarkJob* shapes() const { return shapes_.get(); }

 private:
  void draw_buttons(Heart& heart, cardiac::BenchmarkJob* job, const cardiac::BenchmarkJob::Results& measured);
  void draw_chart(Stage stage, const cardiac::BenchmarkJob::Results& measured);

  std::unique_ptr<cardiac::BenchmarkJob> versions_;
  std::unique_ptr<cardiac::BenchmarkJob> shapes_;
  bool sweep_applied_ = false;
  bool versions_added_ = false;
  const cardiac::Backend* roofline_backend_ = cardiac::find_kernel("auto").backend;
};

}  // namespace rotor::app::heart
