#pragma once

#include "app/ui/widget_rects.hpp"
#include "sim/cardiac/measure/benchmark_job.hpp"

// Each fills the room that is left with what a job has measured so far.
namespace rotor::app::heart {

void draw_speedups(const cardiac::BenchmarkJob::Results& measured);
void draw_shape_map(const cardiac::BenchmarkJob::Results& measured);
void draw_roofline(const cardiac::BenchmarkJob::Results& measured, const cardiac::Backend& backend);

// The room that is left in the current card, as one item.
ui::Rect take_the_rest();
// "±3%": half of the range of the samples.
std::string spread_text(double spread);
// A bar with a whisker as long as that range, up to `right_limit`. Returns where the two end.
float draw_bar_with_spread(ui::Rect bar, ImU32 colour, double spread, float right_limit);

// Null if there are no results.
const cardiac::BenchResult* fastest_of(const cardiac::BenchmarkJob::Results& measured);

}  // namespace rotor::app::heart
