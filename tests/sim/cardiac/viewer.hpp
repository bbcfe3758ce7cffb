#pragma once

#include "sim/cardiac/live/session.hpp"

namespace rotor::cardiac {

// Plays the window's part.
struct Viewer {
  Session& session;
  std::vector<Texel> texels;

  Snapshot frame(double seconds) {
    const int n = session.simulation().tissue().n();
    texels.resize(static_cast<std::size_t>(n) * n);
    std::vector canvases{Canvas{n, 1, 0, texels.data()}};
    if (!session.suits(canvases)) canvases.push_back(canvases[0]);
    session.begin_frame(seconds);
    while (session.has_work_between_frames()) session.work({});
    while (!session.work(canvases)) continue;
    return session.snapshot();
  }

  Snapshot frames(int count, double seconds) {
    while (--count > 0) frame(seconds);
    return frame(seconds);
  }
};

}  // namespace rotor::cardiac
