#include "app/panels/heart/link.hpp"

#include "app/shell/window.hpp"
#include "sim/gpu/device.hpp"

namespace rotor::app::heart {
using namespace cardiac;

Link::Link(Lab lab, Notices& notices)
    : notices_(notices),
      snapshot_(lab.snapshot()),
      no_interop_reason_(gpu::device().available() ? render::SharedTexture::unavailable_reason()
                                                   : gpu::device().unavailable_reason),
      largest_side_(std::min(render::largest_image_side, render::Texture::largest_side())),
      lab_(std::move(lab), {Window::wake, [&notices](const std::string& text) { notices.complain(text); }}) {}

void Link::edit(Lab::Edit change) {
  post([change = std::move(change)](Lab& lab) { lab.edit(change); });
}

void Link::change_setup(std::function<void(Setup&)> change) {
  post([change = std::move(change)](Lab& lab) {
    Setup setup = lab.simulation().setup();
    change(setup);
    lab.configure([&](Simulation& simulation) { simulation.set_setup(setup); });
  });
}

bool Link::receive() {
  std::optional<LiveLab::Frame> frame = lab_.take_frame();
  if (!frame) return false;
  snapshot_ = std::move(frame->snapshot);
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
Display::Format Link::format_for(const Snapshot::Lane& lane, float pixels) const {
  const int n = lane.scenario().n;
  const bool shared = lane.kernel().place == Place::gpu && no_interop_reason_.empty();
  const int least_stride = divide_up(n, largest_side_);
  return {
      n,
      shared ? least_stride : std::max(least_stride, static_cast<int>(static_cast<float>(n) / std::max(pixels, 64.0F))),
      shared};
}

bool Link::picture_is_sharpest() const {
  return picture() != nullptr && picture()->format == format_for(snapshot_.main(), HUGE_VALF);
}

void Link::request(float pixels) {
  // A paused lab draws only when something has changed, and wanting another format is such a change.
  const bool outdated = picture() != nullptr && picture()->format != format_for(snapshot_.main(), pixels);
  if (outdated && settled()) post([](Lab&) {});
  if (lent_ != 0) return;

  std::vector<Canvas> canvases;
  for (const Snapshot::Lane& lane : snapshot_.lanes) {
    const Display::Format format = format_for(lane, pixels);
    try {
      canvases.push_back(displays_[canvases.size()].lend(format));
    } catch (const std::runtime_error& error) {
      // Next time with a smaller texture, which is the usual cure, or with a copy.
      constexpr int modest_side = 2048;
      for (std::size_t i = 0; i < canvases.size(); ++i) displays_[i] = {};
      if (divide_up(format.n, format.stride) > modest_side) {
        largest_side_ /= 2;
      } else if (format.shared) {
        give_up_interop(error.what());
      } else {
        notices_.complain(error.what());
      }
      return;
    }
  }
  lent_ = static_cast<int>(canvases.size());
  lab_.request_frame(std::move(canvases));
}

void Link::give_up_interop(const std::string& reason) {
  if (no_interop_reason_.empty())
    notices_.complain("CUDA-GL interop failed, so the picture is copied from now on: " + reason);
  no_interop_reason_ = reason;
}

}  // namespace rotor::app::heart
