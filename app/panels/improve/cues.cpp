#include <climits>

#include "app/panels/improve/views.hpp"
#include "sim/improve/record_file.hpp"

namespace rotor::app::evolution {
namespace {
using namespace lecture;

// Without a GPU, a search on v4 is the recorded one.
void start_search(Evolution& evolution, const std::string& name) {
  evolution.abandon();
  evolution.start_from = name == "example" ? Start::example : Start::v4;
  name == "recorded" || !evolution.can_search() ? evolution.replay_built_in() : evolution.start();
}

}  // namespace

lecture::Controls evolution_cues(Evolution& evolution) {
  const auto is_finishing = std::make_shared<bool>();
  const auto start = [&evolution, is_finishing](const std::string& name) {
    *is_finishing = false;
    start_search(evolution, name);
  };
  const auto position = [&evolution] { return evolution.record() != nullptr ? evolution.generation() : 0; };
  // A live search cannot jump.
  const auto go_to = [&evolution, is_finishing, position](double generation) {
    if (!evolution.searching()) return evolution.scrub_to(static_cast<int>(std::min<double>(generation, INT_MAX)));
    *is_finishing = std::isinf(generation);
    if (*is_finishing) return evolution.finish_early();
    if (evolution.moving() && position() >= generation) evolution.toggle();
  };
  const auto play = [&evolution] {
    if (!evolution.moving() && (evolution.searching() || evolution.record() != nullptr)) evolution.toggle();
  };
  const auto save = [&evolution]() -> std::optional<SavedRun> {
    if (evolution.record() == nullptr || evolution.users() != nullptr) return std::nullopt;
    return SavedRun{std::string("search") + improve::record_extension,
                    [record = *evolution.record()] { return improve::encode_record(record); }};
  };
  const auto of_users = [&evolution] {
    return evolution.users() != nullptr && evolution.start_from == Start::example
               ? std::optional<std::string>("example")
               : std::nullopt;
  };
  return {.keys = {KeyOf<std::string>{"search", Role::start, start, of_users, one_of({"recorded", "v4", "example"})},
                   choice_key("show", evolution.stage, {"speed", "source", "method", "grammar", "breeding"})},
          .playback = {position, [&evolution] { return evolution.moving(); }, go_to, play},
          .settled = [&evolution, is_finishing] { return !(*is_finishing && evolution.searching()); },
          .save_run = save};
}

}  // namespace rotor::app::evolution
