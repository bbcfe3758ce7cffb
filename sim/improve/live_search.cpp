#include "sim/improve/live_search.hpp"

#include "sim/improve/saved_kernel.hpp"

namespace rotor::improve {

LiveSearch::LiveSearch(const Plan& plan, Engine engine) : snapshot_({std::make_shared<Record>(Record{plan})}) {
  worker_.post([this, plan, engine = std::move(engine)](const std::stop_token& cancelled) {
    const std::stop_callback pass_on(cancelled, [this] { control_.cancel(); });
    const auto publish = [this](const Record& record, Phase phase) {
      snapshot_.exchange({std::make_shared<Record>(record), phase});
    };
    const Record record = engine(plan, control_, publish);
    publish(record, Phase::finals);  // so that it can still be saved by hand if this fails
    snapshot_.exchange({snapshot().record, Phase::over, record.winner && !record.users ? save_winner(record) : ""});
  });
}

}  // namespace rotor::improve
