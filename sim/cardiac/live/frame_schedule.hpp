#pragma once

namespace rotor::cardiac {

// The times of a recording's frames. The run waits at each until it has been drawn.
struct FrameSchedule {
  double interval;
  double next;

  // Whether a picture of this time is the next frame, which it then counts.
  bool take(double time) {
    if (time < next) return false;
    next += interval;
    return true;
  }
};

}  // namespace rotor::cardiac
