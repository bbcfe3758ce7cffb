#include "app/panels/heart/session_client.hpp"

#include "app/shell/window.hpp"
#include "sim/gpu/device.hpp"

namespace rotor::app::heart {
using namespace cardiac;

SessionClient::SessionClient(Session session, Notices& notices)
    : notices_(notices),
      snapshot_(session.snapshot()),
      no_interop_reason_(gpu::device().available() ? render::SharedTexture::unavailable_reason()
                                                   : gpu::device().unavailable_reason),
      max_side_(std::min(render::max_image_side, render::Texture::max_side())),
      session_(std::move(session), {Window::wake, [&notices](const std::string& text) { notices.error(text); }}) {}

void SessionClient::edit(Session::Edit change) {
  post([change = std::move(change)](Session& session) { session.edit(change); });
}

void SessionClient::change_setup(std::function<void(Setup&)> change) {
  post([change = std::move(change)](Session& session) {
    Setup setup = session.simulation().setup();
    change(setup);
    session.configure([&](Simulation& simulation) { simulation.set_setup(setup); });
  });
}

bool SessionClient::receive() {
  std::optional<SessionWorker::Frame> frame = session_.take_frame();
  if (!frame) return false;
  snapshot_ = std::move(frame->snapshot);
  commands_seen_ = frame->commands_run;
  for (const std::string& note : snapshot_.notes) notices_.info(note);
  for (int lane = std::exchange(lent_, 0) - 1; lane >= 0; --lane) {
    try {
      displays_[lane].take_back(frame->drawn);
    } catch (const std::runtime_error& error) {
      give_up_interop(error.what());
    }
  }
  if (!snapshot_.racing()) displays_[1] = {};
  return frame->drawn;
}

// A shared texture costs nothing to fill, so it holds every cell. A copied one holds no more than the screen can show.
Display::Format SessionClient::format_for(const Snapshot::Lane& lane, float pixels) const {
  const int n = lane.scenario().n;
  const bool shared = !lane.kernel().backend->traits.shares_host_memory && no_interop_reason_.empty();
  if (lane.scenario().anatomy) {
    constexpr double most_copied = 1 << 23;
    const Extent cells = lane.scenario().extent();
    const double copied_stride = std::ceil(std::cbrt(static_cast<double>(cells.cells()) / most_copied));
    const int fitting_stride = divide_up(std::max({cells.x, cells.y, cells.z}), max_volume_side_);
    return {n, std::max(fitting_stride, shared ? 1 : static_cast<int>(copied_stride)), shared, cells};
  }
  const int min_stride = divide_up(n, max_side_);
  return {n,
          shared ? min_stride : std::max(min_stride, static_cast<int>(static_cast<float>(n) / std::max(pixels, 64.0F))),
          shared};
}

bool SessionClient::picture_is_sharpest() const {
  return picture() != nullptr && picture()->format == format_for(snapshot_.main(), HUGE_VALF);
}

void SessionClient::request(float pixels) {
  // A paused session draws only when something has changed, and wanting another format is such a change.
  const bool outdated = picture() != nullptr && picture()->format != format_for(snapshot_.main(), pixels);
  if (outdated && settled()) post([](Session&) {});
  if (lent_ != 0) return;

  std::vector<Canvas> canvases;
  for (const Snapshot::Lane& lane : snapshot_.lanes) {
    const Display::Format format = format_for(lane, pixels);
    try {
      canvases.push_back(displays_[canvases.size()].lend(format));
    } catch (const std::runtime_error& error) {
      // Next time with a smaller texture, which is the usual cure, or with a copy.
      constexpr int modest_side = 2048, modest_volume_side = 400;
      for (std::size_t i = 0; i < canvases.size(); ++i) displays_[i] = {};
      const glm::ivec3 sides = format.sides();
      if (const int longest = std::max({sides.x, sides.y, sides.z}); format.volume && longest > modest_volume_side) {
        max_volume_side_ = longest - 1;
      } else if (longest > modest_side) {
        max_side_ /= 2;
      } else if (format.shared) {
        give_up_interop(error.what());
      } else {
        notices_.error(error.what());
      }
      return;
    }
  }
  lent_ = static_cast<int>(canvases.size());
  session_.request_frame(std::move(canvases));
}

void SessionClient::give_up_interop(const std::string& reason) {
  if (no_interop_reason_.empty())
    notices_.error("CUDA-GL interop failed, so the picture is copied from now on: " + reason);
  no_interop_reason_ = reason;
}

}  // namespace rotor::app::heart
