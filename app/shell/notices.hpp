#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "support/stopwatch.hpp"

namespace rotor::app {

// Short messages that appear over the panel and go away by themselves. Any thread may post one.
class Notices {
 public:
  struct Notice {
    std::string text;
    bool is_error;
    Stopwatch age;
  };

  void info(std::string text) { post({std::move(text), false}); }
  void error(std::string text) { post({std::move(text), true}); }

  std::vector<Notice> current() const;
  // Returns whether any went.
  bool drop_expired();
  void draw();

 private:
  void post(Notice notice);

  mutable std::mutex mutex_;
  std::vector<Notice> notices_;
};

}  // namespace rotor::app
