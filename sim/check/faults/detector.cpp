#include "sim/check/faults/detector.hpp"

#include <algorithm>

#include "sim/check/limits.hpp"

namespace rotor::check {
using emulator::Access;
using emulator::Buffer;
using emulator::Space;
using emulator::warp_size;

Site Detector::site_of(const Touch& touch) const {
  return {launch_, touch.line, shape_.grid.index_of(touch.block), shape_.block.index_of(touch.thread)};
}

Suspect& Detector::suspect(Suspect::Kind kind, const Touch& touch, const Touch& other, const Buffer* buffer,
                           std::int64_t offset) {
  const bool shared = buffer == nullptr;
  auto found = std::ranges::find_if(suspects_, [&](const Suspect& each) {
    return each.kind == kind && each.site.line == touch.line && each.site.launch == launch_ && each.shared == shared;
  });
  if (found == suspects_.end()) {
    emulator::Placement array{"shared memory", 0, kernel_->static_shared_bytes + shape_.shared_bytes};
    for (const emulator::Placement& variable : kernel_->shared_variables) {
      if (&variable == kernel_->shared_variables.data() || static_cast<std::int64_t>(variable.offset) <= offset)
        array = {variable.name, variable.offset, variable.bytes != 0 ? variable.bytes : shape_.shared_bytes};
    }
    if (!shared) array = {buffer->name, 0, buffer->bytes.size()};
    found = suspects_.insert(
        found, {kind, site_of(touch), site_of(other), shared, array.name,
                (offset - static_cast<std::int64_t>(array.offset)) / value_bytes_,
                static_cast<std::int64_t>(array.bytes) / value_bytes_, (shared ? 0 : buffer->start) + offset});
  }
  ++found->count;
  return *found;
}

void Detector::report(AccessHistory& history, const Buffer* buffer) {
  logged_ -= history.size();
  history.report(
      buffer == nullptr,
      [&](Hazard hazard, std::size_t word, const Touch& touch, const Touch& other) {
        if (overflowed_) return;
        Suspect& found =
            suspect(Suspect::Kind(hazard), touch, other, buffer, static_cast<std::int64_t>(word) * word_bytes_);
        if (hazard != Hazard::equal_writes)
          found.accesses[touch.access] |= emulator::LaneMask{1} << touch.thread % warp_size;
      },
      stop_);
}

void Detector::end_block() { report(shared_, nullptr); }

void Detector::end_launch() {
  end_block();
  for (std::size_t i = 0; i < global_.size(); ++i) report(global_[i], &buffers_[i]);
}

std::vector<Suspect> Detector::finish() {
  end_launch();
  if (stop_.stop_requested()) throw Stopped();
  return std::move(suspects_);
}

void Detector::begin_launch(const emulator::Kernel& kernel, const emulator::LaunchShape& shape) {
  end_launch();
  kernel_ = &kernel;
  shape_ = shape;
  launch_ = emulation_.launch_number();
  buffers_.assign(emulation_.memory().buffers().begin(), emulation_.memory().buffers().end());
  global_.resize(buffers_.size());
  word_bytes_ = value_bytes_;
  for (const emulator::Instruction& instruction : kernel.code) {
    if (instruction.elements > 0 && instruction.space != Space::parameter && instruction.space != Space::local)
      word_bytes_ = std::min<int>(word_bytes_, instruction.element_bytes);
  }
}

void Detector::begin_block(emulator::Index3 block) {
  end_block();
  now_.block = static_cast<std::uint32_t>(shape_.grid.number_of(block));
  now_.barriers = 0;
  warp_syncs_.assign(shape_.block.count() / warp_size + 1, 0);
}

void Detector::instruction(const emulator::WarpEvent& event) {
  now_.line = event.line;
  if (event.syncs_lanes) ++warp_syncs_[event.warp];
  if (event.is_barrier && event.lanes.active != 0) {
    arrived_ += std::popcount(event.lanes.active);
    now_.thread = static_cast<std::uint16_t>(event.warp * warp_size + std::countr_zero(event.lanes.active));
    if (std::ranges::count(arrivals_, event.line, &Touch::line) == 0) arrivals_.push_back(now_);
  }
  if (event.access == nullptr) return;
  ++now_.access;
  if (event.access->space == Space::global || event.access->space == Space::shared) record(event);
}

void Detector::barrier_opens() {
  ++now_.barriers;
  if (arrivals_.size() > 1) suspect(Suspect::Kind::split_barrier, arrivals_[0], arrivals_[1]);
  if (!arrivals_.empty() && arrived_ < shape_.block.count())
    suspect(Suspect::Kind::partial_barrier, arrivals_[0], arrivals_[0]);
  arrivals_.clear();
  arrived_ = 0;
}

void Detector::record(const emulator::WarpEvent& event) {
  static const Buffer nowhere{"memory that belongs to no array"};
  const Access& access = *event.access;
  Touch touch = now_;
  touch.warp_syncs = warp_syncs_[event.warp];
  touch.writes = access.kind != Access::Kind::load;
  touch.atomic = access.kind == Access::Kind::atomic;
  overflowed_ |= logged_ > max_logged_accesses;

  emulator::for_each_lane(access.lanes, [&](int lane) {
    touch.thread = static_cast<std::uint16_t>(event.warp * warp_size + lane);
    const emulator::Address address = access.addresses[lane];
    const std::size_t number = emulator::region_of(address) - emulator::first_buffer_region;
    const Buffer* const buffer = access.space == Space::shared ? nullptr
                                 : number < buffers_.size()    ? &buffers_[number]
                                                               : &nowhere;
    const auto offset =
        buffer != nullptr ? static_cast<std::int64_t>(address - buffer->start) : static_cast<std::int32_t>(address);
    const auto size = static_cast<std::int64_t>(buffer != nullptr ? buffer->bytes.size()
                                                                  : kernel_->static_shared_bytes + shape_.shared_bytes);
    if (offset < 0 || offset > size - access.bytes) {
      suspect(touch.writes ? Suspect::Kind::stray_write : Suspect::Kind::stray_read, touch, touch, buffer, offset);
      return;
    }
    for (int part = 0; part < access.bytes && !overflowed_; part += word_bytes_, ++logged_) {
      if (event.stored != nullptr) std::memcpy(&touch.value, &(*event.stored)[lane][part], word_bytes_);
      if (touch.writes && buffer != nullptr) std::memcpy(&touch.before, &buffer->bytes[offset + part], word_bytes_);
      (buffer != nullptr ? global_[number] : shared_).add((offset + part) / word_bytes_, touch);
    }
  });
}

void Poisoner::instruction(const emulator::WarpEvent& event) {
  if (event.access == nullptr) return;
  const auto found = accesses_.find(++access_);
  if (found != accesses_.end() && event.access->kind != Access::Kind::atomic) lanes_ |= found->second;
}

}  // namespace rotor::check
