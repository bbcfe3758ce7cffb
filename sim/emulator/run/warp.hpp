#pragma once

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include "sim/emulator/instruction.hpp"

namespace rotor::emulator {

// Lanes that are at the same place in the code.
struct Path {
  enum class State : std::uint8_t {
    ready,
    at_barrier,
    at_exchange,  // for lanes that its mask names
    polling       // it lets the others run, since it may be waiting for one of them
  };

  int next = 0;
  LaneMask lanes = 0;
  State state = State::ready;
};

struct Warp {
  int number = 0;
  RegisterFile registers{};
  std::byte* local = nullptr;
  std::array<Register, 3> thread_index{};
  LaneMask threads = 0;
  LaneMask live = 0;
  int polls = 0;
  std::vector<Path> paths;  // but for the one that is running

  void add(Path path) {
    if (path.lanes == 0) return;
    const auto same = std::ranges::find_if(
        paths, [&](const Path& other) { return other.next == path.next && other.state == path.state; });
    if (same == paths.end()) return paths.push_back(path);
    same->lanes |= path.lanes;
  }

  // Removes the lanes that are in this state at this place.
  LaneMask take(int next, Path::State state) {
    const auto found =
        std::ranges::find_if(paths, [&](const Path& path) { return path.next == next && path.state == state; });
    if (found == paths.end()) return 0;
    const LaneMask lanes = found->lanes;
    paths.erase(found);
    return lanes;
  }

  static constexpr int nowhere = std::numeric_limits<int>::max();
  int first_ready() const {
    int first = nowhere;
    for (const Path& path : paths) first = path.state == Path::State::ready ? std::min(first, path.next) : first;
    return first;
  }

  LaneMask lanes_in(Path::State state) const {
    LaneMask lanes = 0;
    for (const Path& path : paths) lanes |= path.state == state ? path.lanes : 0;
    return lanes;
  }

  // Makes the paths in this state ready, so many instructions further on.
  void release(Path::State state, int skip) {
    const auto in_state = [&](const Path& path) { return path.state == state; };
    for (auto path = std::ranges::find_if(paths, in_state); path != paths.end();
         path = std::ranges::find_if(paths, in_state)) {
      const Path released{path->next + skip, path->lanes};
      paths.erase(path);
      add(released);
    }
  }
};

}  // namespace rotor::emulator
