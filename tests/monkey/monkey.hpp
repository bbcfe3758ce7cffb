#pragma once

#include <random>

#include "tests/app/window_driver.hpp"

namespace rotor::test {

// Uses the window at random: every widget and key, any size, and files that are whole, damaged or misnamed.
class Monkey {
 public:
  // Every file under the sample folders may be dropped on the window.
  Monkey(WindowDriver& window, std::uint64_t seed, const std::vector<std::filesystem::path>& sample_folders);

  // Says what it is about to do, and does it.
  void act(const std::function<void(const std::string&)>& announce);

 private:
  struct Action {
    std::string description;
    std::function<void()> run;
  };

  Action choose();
  Action use_a_widget();
  Action press_a_key();
  Action move_the_pointer();
  Action resize();
  Action drop_a_file();

  std::size_t below(std::size_t count) { return random_() % count; }
  ImVec2 share() { return ImVec2(static_cast<float>(below(1000)), static_cast<float>(below(1000))) / 1000; }
  template <class Range>
  auto one_of(const Range& range) {
    return *std::next(range.begin(), static_cast<std::ptrdiff_t>(below(range.size())));
  }

  WindowDriver& window_;
  std::mt19937_64 random_;
  std::vector<std::filesystem::path> samples_;
};

}  // namespace rotor::test
