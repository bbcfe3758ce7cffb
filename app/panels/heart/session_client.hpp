#pragma once

#include <utility>

#include "app/panels/heart/display.hpp"
#include "app/shell/notices.hpp"
#include "sim/cardiac/live/session_worker.hpp"

namespace rotor::app::heart {

// The window's end of the session: it sends commands, and keeps the latest snapshot with the pictures that match it.
class SessionClient {
 public:
  SessionClient(cardiac::Session session, Notices& notices);

  const cardiac::Snapshot& snapshot() const { return snapshot_; }
  const Display::Picture* picture(int lane = 0) const { return displays_[lane].shown(); }
  // Empty if kernels can write the window's textures.
  const std::string& no_interop_reason() const { return no_interop_reason_; }
  bool settled() const { return session_.settled(); }
  // Unlike that, it holds while the run moves too.
  bool has_seen_commands() const { return commands_seen_ == session_.commands_posted(); }

  void post(cardiac::SessionWorker::Command command) { session_.post(std::move(command)); }
  void edit(cardiac::Session::Edit change);
  void change_setup(std::function<void(cardiac::Setup&)> change);

  // Returns whether a frame with new pictures has come.
  bool receive();
  // Those that have come since the last call.
  std::vector<cardiac::BlowUpReport> take_blow_ups() { return std::exchange(snapshot_.blow_ups, {}); }
  // Asks for the next frame, with enough detail for a tissue this many pixels wide.
  void request(float pixels);
  // Whether the picture has all the detail that a request for endless pixels would give it.
  bool picture_is_sharpest() const;

 private:
  Display::Format format_for(const cardiac::Snapshot::Lane& lane, float pixels) const;
  void give_up_interop(const std::string& reason);

  Notices& notices_;
  cardiac::Snapshot snapshot_;
  std::string no_interop_reason_;
  int max_side_;
  int max_volume_side_ = render::Texture::max_volume_side();
  std::array<Display, 2> displays_;
  int lent_ = 0;
  long long commands_seen_ = 0;
  cardiac::SessionWorker session_;  // last, so that it stops before the textures go
};

}  // namespace rotor::app::heart
