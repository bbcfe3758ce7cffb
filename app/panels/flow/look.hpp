#pragma once

#include "app/panels/flow/trace_player.hpp"
#include "app/ui/widgets.hpp"

// How a task looks and answers the pointer, alike in the graph and the timeline.
namespace rotor::app::dataflow {

ImU32 colour_of_memory(int memory);

// Tasks named as "gemm 2,1" are coloured by their first word, if they differ in it, and otherwise by their memory.
class TaskColours {
 public:
  struct Key {
    std::string name;
    ImU32 colour;
  };

  explicit TaskColours(const flow::Trace& trace);
  ImU32 of(const flow::Step& task) const;
  const std::vector<Key>& legend() const { return legend_; }

 private:
  const flow::Trace& trace_;
  std::vector<Key> legend_;
  bool by_kind_ = false;
};

// Takes up a room in the current card, as one item with this name, and returns it. A height of 0 takes what is left.
ui::Rect add_canvas(const char* name, float height = 0);

// The whole name if it fits the box, or else what follows its first word, or else nothing, returning false.
bool label_box(ui::Rect box, std::string_view name, float max_size, ImU32 colour);

// Solid once its step is done, and ringed while it is the current one or pointed at. Returns whether it could
// be labelled.
bool draw_task(const TracePlayer& player, int step, ui::Rect box, ImU32 colour, float rounding, float text_size);

// The steps of the critical path that are done, if it is to be marked.
std::vector<int> marked_steps(const TracePlayer& player);
void mark_critical(ui::Rect box, float rounding);

// If the pointer is in the box: describes the step, and goes to it on a click.
void handle_pointer(TracePlayer& player, int step, ui::Rect box);

// "T1 on GPU"
std::string headline_of(const flow::Trace& trace, const flow::Step& step);

}  // namespace rotor::app::dataflow
