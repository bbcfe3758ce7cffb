#pragma once

#include "app/panels/membrane/system_view.hpp"
#include "sim/membrane/population/session.hpp"
#include "support/stopwatch.hpp"

namespace rotor::app::psys {

// Many runs of a probabilistic model: each population's mean and spread over time. Stepping only uncovers the plots.
class PopulationView final : public SystemView {
 public:
  using Session = membrane::population::Session;

  explicit PopulationView(Services& services) : services_(services) {}

  void update(const membrane::SharedProblem& problem) override;
  bool busy() const override;
  void play() override;
  double position() const override { return cycle(); }
  void pause_at_position(double position) override;
  void set_seed(std::uint64_t seed) override { request_.seed = seed; }
  std::uint64_t seed() const override { return request_.seed; }
  void suspend() override;

  void draw_stage(ui::Rect area) override;
  void draw_controls() override;
  void draw_side() override;
  void draw_pace() override;

  std::string side_name() const override { return "Variables##tab"; }
  Transport transport() override;
  std::vector<Shortcut> shortcuts() override;
  std::string status() const override;

  // Null until a run of this file has ended.
  const std::shared_ptr<const Session::Result>& result() const { return result_; }
  // The last that is uncovered.
  int cycle() const;
  std::int64_t& runs() { return request_.runs; }

 private:
  void pause_at(std::optional<int> cycle);
  void next_environment();
  void save_csv();
  std::string cycle_name() const;
  std::string place() const;
  void draw_plot(std::size_t series, bool with_axis_name, ui::Rect area) const;

  Services& services_;
  Session session_;
  Session::Request request_;
  std::optional<Session::Request> requested_;
  std::shared_ptr<const Session::Result> result_;
  std::string failure_;
  std::string typed_populations_;
  std::optional<int> cycle_;  // unset to show all
  bool playing_ = false;
  Stopwatch since_moved_, since_asked_;
};

}  // namespace rotor::app::psys
