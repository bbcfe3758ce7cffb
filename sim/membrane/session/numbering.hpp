#pragma once

#include <algorithm>
#include <span>

#include "sim/membrane/engine.hpp"

namespace rotor::membrane {

// An engine's indices close up when a membrane dissolves. A membrane's number is the index that it would have if none
// ever had, so it keeps it for life.
class Numbering {
 public:
  // After a step that dissolved these.
  void remove(std::span<const Dissolution> dissolved) {
    std::vector<Gone> added;
    for (const auto& [index, parent] : dissolved) added.push_back({number_of(index), number_of(parent)});
    gone_.insert(gone_.end(), added.begin(), added.end());
    std::ranges::inplace_merge(gone_, gone_.end() - std::ssize(added), {}, &Gone::number);
  }

  std::size_t number_of(std::size_t index) const {
    const auto is_before = [&](const Gone& gone) { return gone.number - (&gone - gone_.data()) <= index; };
    return index + (std::ranges::partition_point(gone_, is_before) - gone_.begin());
  }

  // For a membrane that has dissolved, that of the one which holds its objects.
  std::size_t index_of(std::size_t number) const {
    const auto found = std::ranges::lower_bound(gone_, number, {}, &Gone::number);
    return found != gone_.end() && found->number == number ? index_of(found->parent) : number - (found - gone_.begin());
  }

 private:
  struct Gone {
    std::size_t number = 0;
    std::size_t parent = 0;
  };
  std::vector<Gone> gone_;  // by number
};

}  // namespace rotor::membrane
