#pragma once

#include <set>

#include "app/panels/heart/heart_panel.hpp"
#include "tests/app/window_driver.hpp"

namespace rotor::test {

// In the emulator, and with sanitizers.
inline constexpr unsigned seconds_to_check_a_kernel = 400;

// Watches the window that a monkey is using.
class HealthCheck {
 public:
  struct Memory {
    std::size_t resident;  // with what the allocator and the drivers keep for later
    std::size_t allocated;
    std::size_t gpu;  // of the whole card
  };

  explicit HealthCheck(WindowDriver& window);

  // Throws at an OpenGL or CUDA error, or a number that is not finite in the tissue or on the screen.
  void inspect();
  // Brings the panels back to small models, so that readings can be compared, and empties the export folder.
  Memory memory_at_rest();
  const std::set<std::string>& errors() const { return errors_; }

 private:
  void rest_evolution();

  WindowDriver& window_;
  app::heart::HeartPanel& heart_;
  std::set<std::string> errors_;
};

}  // namespace rotor::test
