#pragma once

#include "app/panels/flow/trace_player.hpp"

namespace rotor::app::dataflow {

inline const std::array<flow::Program, 3> usual_programs{
    flow::LessonSettings{}, flow::HeartSettings{.split = {.strips = flow::GpuPartition::usual_parts}},
    flow::CholeskySettings{.places = flow::GpuPartition::usual_parts}};

// Chooses the program and its settings. Any change runs it again.
class Controls {
 public:
  explicit Controls(TracePlayer& player) : player_(player) {}

  void draw();
  // By its index in flow::Program, with the settings that it last had. One that no GPU can run starts on threads.
  void choose_program(int index);
  void ask_for(const flow::Program& program);
  // Of the lesson, between the host and the GPU.
  void move_task(int task);
  // Of a program on threads: takes it away, or puts it back.
  void toggle_clause(const std::string& clause);

 private:
  void draw_settings(const flow::LessonSettings& settings);
  void draw_settings(const flow::HeartSettings& settings);
  void draw_settings(const flow::CholeskySettings& settings);

  void draw_processor(const flow::Program& program);
  template <class Settings>
  void draw_thread_settings(const Settings& settings);

  // A row of buttons for one number, which `field` finds in the settings.
  template <class Settings, class Field>
  void choose_number(const char* heading, std::initializer_list<int> values, const char* tip, const Settings& settings,
                     Field field);
  void toggle(const char* label, bool on, const char* tip, const flow::Program& toggled);

  TracePlayer& player_;
  std::array<std::optional<flow::Program>, 3> programs_;
};

// As a table, or for the back of the hall as large figures.
void draw_findings(const flow::Trace& trace, bool large);

}  // namespace rotor::app::dataflow
