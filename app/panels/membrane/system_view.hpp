#pragma once

#include "app/shell/transport.hpp"
#include "sim/membrane/engine.hpp"

namespace rotor::app::psys {

// Runs and shows a kind of system that has engines of its own. The panel gives it its cards.
class SystemView {
 public:
  virtual ~SystemView() = default;

  // Once a frame, before the rest.
  virtual void update(const membrane::SharedProblem& problem) = 0;
  virtual bool busy() const = 0;
  virtual void play() = 0;
  // In steps or cycles. Going there pauses, and infinity is the end.
  virtual double position() const = 0;
  virtual void pause_at_position(double position) = 0;
  virtual void set_seed(std::uint64_t seed) = 0;
  virtual std::uint64_t seed() const = 0;
  // Until the next update it uses no processor time.
  virtual void suspend() = 0;

  virtual void draw_stage(ui::Rect area) = 0;
  // These three draw into the current window: the column of controls, the card beside the stage, and the rest of the
  // transport's line.
  virtual void draw_controls() = 0;
  virtual void draw_side() = 0;
  virtual void draw_pace() = 0;

  virtual std::string side_name() const = 0;
  virtual Transport transport() = 0;
  virtual std::vector<Shortcut> shortcuts() = 0;
  virtual std::string status() const = 0;
};

// A few large words, and more beside them.
void draw_headline(const std::string& headline, ImU32 colour, std::string detail, ui::Rect area,
                   bool is_answer = false);
// These two are controls, and return whether the user has changed the value.
bool choose_processor(membrane::Processor& processor, const char* cpu_tip, const char* gpu_tip);
bool choose_seed(std::uint64_t& seed);

}  // namespace rotor::app::psys
