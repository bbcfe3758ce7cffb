#pragma once

#include <fmt/format.h>

#include <set>
#include <vector>

#include "sim/membrane/source.hpp"

namespace rotor::membrane::plingua {

// Takes one warning for a statement, however often its ranges repeat it, and a few in all.
class Warnings {
 public:
  Warnings(const Source& source, std::vector<std::string>& list) : source_(source), list_(list) {}

  template <class... Args>
  void add(unsigned offset, fmt::format_string<Args...> message, Args&&... args) {
    if (places_.size() >= most || !places_.insert(offset).second) return;
    list_.push_back(source_.place(offset) + ": " + fmt::format(message, std::forward<Args>(args)...));
  }

 private:
  static constexpr std::size_t most = 8;

  const Source& source_;
  std::vector<std::string>& list_;
  std::set<unsigned> places_;
};

}  // namespace rotor::membrane::plingua
