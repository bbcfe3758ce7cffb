#pragma once

#include "sim/cardiac/measure/accesses.hpp"
#include "sim/cardiac/measure/ceilings.hpp"
#include "sim/check/check.hpp"

namespace rotor::check {

// The measurements that the assignment asks for. Rates are cell updates a second, and 0 where there is none.
struct Study {
  static constexpr std::array sizes{200, 1000, 5000};
  static constexpr std::array widths{8, 16, 32, 64, 128};
  static constexpr std::array heights{1, 2, 4, 8, 16, 32};
  static constexpr int swept_size = 1000, counted_size = 256;

  struct Shape {
    BlockShape block;
    double rate = 0;
    double sectors = 0;  // for a cell and step
  };

  struct Row {
    std::string name;
    bool is_users = false;
    cardiac::Precision precision{};
    std::string block;
    std::array<double, sizes.size()> rates{};
    double bytes_per_update = 0;
    std::optional<cardiac::AccessCounts> counts;
    std::vector<Shape> shapes;  // that it allows
  };

  FileResults file;
  std::string card;  // empty if there is none, and nothing was timed
  std::string processor;
  std::vector<Row> rows;  // `serial` first, if there is a card
  std::optional<cardiac::Ceilings> ceilings;
  std::vector<std::string> omissions;
};

// The file must have been timed already if `on_gpu`.
Study make_study(FileResults file, bool on_gpu, const std::function<void(const std::string&)>& progress);
// One HTML page that needs no other file.
std::string page_of(const Study& study);

}  // namespace rotor::check
