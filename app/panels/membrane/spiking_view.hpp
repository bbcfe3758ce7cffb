#pragma once

#include "app/panels/membrane/system_view.hpp"
#include "sim/membrane/spiking/session.hpp"
#include "support/stopwatch.hpp"

namespace rotor::app::psys {

// A spiking neural P system: its graph, its trains and its rules, step by step.
class SpikingView final : public SystemView {
 public:
  explicit SpikingView(Services& services) : services_(services) {}

  void update(const membrane::SharedProblem& problem) override;
  bool busy() const override;
  void play() override;
  double position() const override { return snapshot_ ? static_cast<double>(snapshot_->step) : 0; }
  void pause_at_position(double position) override;
  void set_seed(std::uint64_t seed) override { request_.seed = seed; }
  std::uint64_t seed() const override { return request_.seed; }
  void suspend() override;

  void draw_stage(ui::Rect area) override;
  void draw_controls() override;
  void draw_side() override;
  void draw_pace() override;

  std::string side_name() const override { return "Rules"; }
  Transport transport() override;
  std::vector<Shortcut> shortcuts() override;
  std::string status() const override;

  // Null until the system has started.
  const std::shared_ptr<const membrane::spiking::Snapshot>& snapshot() const { return snapshot_; }

 private:
  void go_to(std::int64_t step);
  void pause_at(std::int64_t step);
  void toggle_playing();
  void inspect_next();
  float travelled() const;
  bool lists_all_rules() const;
  std::optional<membrane::spiking::NodeId> neuron_on_show() const;
  void draw_summary(ui::Rect area) const;
  void draw_rules_of(membrane::spiking::NodeId neuron, float size) const;

  Services& services_;
  membrane::spiking::Session session_;
  membrane::spiking::Session::Request request_;
  std::shared_ptr<const membrane::spiking::Snapshot> snapshot_;
  std::optional<membrane::spiking::NodeId> inspected_;
  bool playing_ = false;
  double steps_per_second_ = 1;
  Stopwatch since_asked_;
  std::optional<Stopwatch> since_stepped_;  // if the snapshot came by one step from the one before
};

}  // namespace rotor::app::psys
