// The only place where a kernel's addresses become the computer's. Every one is checked first.
#include <fmt/format.h>

#include "sim/emulator/run/block_runner.hpp"

namespace rotor::emulator {
namespace {

using Kind = Instruction::Kind;

Address address_in(const Register& base, bool wide, std::uint64_t offset, int lane) {
  return wide ? base.wide[lane] + offset : std::uint32_t(base.narrow[lane] + offset);
}

// The space that an address is in, and the address at which shared or local memory then starts.
std::pair<Space, Address> resolve(Space space, Address address, const Memory& memory) {
  if (space == Space::shared || space == Space::local) return {space, 0};
  const std::size_t region = region_of(address);
  if (space == Space::generic && region == shared_region) return {Space::shared, region_start(region)};
  if (space == Space::generic && region == local_region) return {Space::local, region_start(region)};
  if (region == parameter_region) return {Space::parameter, region_start(region)};
  const Buffer* buffer = memory.buffer_near(address);
  return {buffer != nullptr ? buffer->space : Space::global, 0};
}

template <class Action>
[[gnu::always_inline]] inline void with_unsigned(int bytes, const Action& action) {
  if (bytes == 8) return action(std::uint64_t{});
  if (bytes == 4) return action(std::uint32_t{});
  bytes == 2 ? action(std::uint16_t{}) : action(std::uint8_t{});
}

std::uint64_t bits_of(const Register& value, bool wide, int lane) {
  return wide ? value.wide[lane] : value.narrow[lane];
}

}  // namespace

BlockRunner::Window BlockRunner::window_at(const Instruction& instruction, const Warp& warp, int lane,
                                           Address address) const {
  const auto [space, start] = resolve(instruction.space, address, launch_->memory);
  const std::size_t width = instruction.access_bytes();
  const auto fail = [&](Fault::Kind kind, const std::string& where) {
    const char* verb = instruction.kind == Kind::load ? "reads" : "writes";
    fault(kind, warp, lane, instruction.line, fmt::format("{} {} bytes {}", verb, width, where));
  };

  Window window{.start = start};
  std::size_t size = 0;
  std::string_view name;
  if (space == Space::shared) {
    window.bytes = shared_.data(), size = shared_.size(), name = "shared memory";
  } else if (space == Space::local) {
    window.bytes = warp.local, size = window.lane_stride = launch_->kernel.local_bytes, name = "local memory";
  } else if (space == Space::parameter) {
    window.bytes = launch_->arguments.data(), size = launch_->kernel.parameter_bytes, name = "the parameters";
  } else if (const Buffer* buffer = launch_->memory.buffer_near(address)) {
    window = {.start = buffer->start, .bytes = buffer->bytes.data()}, size = buffer->bytes.size(), name = buffer->name;
  } else if (!launch_->options.ignores_bounds) {
    fail(Fault::Kind::out_of_bounds, fmt::format("at address {:#x}, where there is no buffer", address));
  }
  window.room = size < width ? 0 : size - width + 1;

  const std::uint64_t offset = address - window.start;
  const std::int64_t shown = instruction.address.wide ? std::int64_t(offset) : std::int32_t(offset);
  if (offset >= window.room) {
    if (launch_->options.ignores_bounds && (space == Space::global || space == Space::shared)) {
      outside_.fill(launch_->options.unwritten);
      return {.start = address, .room = 1, .bytes = outside_.data()};
    }
    fail(Fault::Kind::out_of_bounds, fmt::format("at offset {} of {}, which has {} bytes", shown, name, size));
  }
  if ((offset & (width - 1)) != 0) {
    fail(Fault::Kind::misaligned, fmt::format("at offset {} of {}, which is no multiple of {}", shown, name, width));
  }
  if (instruction.kind != Kind::load && (space == Space::constant || space == Space::parameter)) {
    fail(Fault::Kind::read_only, fmt::format("to {}, which kernels may only read", name));
  }
  return window;
}

// Most lanes fall in the same window as the lane before.
template <class Action>
[[gnu::always_inline]] inline void BlockRunner::for_each_place(const Instruction& instruction, const Warp& warp,
                                                               LaneMask lanes, const Action& action) const {
  const Register& base = warp.registers[instruction.address];
  const std::uint64_t offset = instruction.offset, misalignment = instruction.access_bytes() - 1;
  const auto visit = [&](auto wide) {
    while (lanes != 0) {
      int lane = std::countr_zero(lanes);
      const Window window = window_at(instruction, warp, lane, address_in(base, wide, offset, lane));
      for (; lanes != 0; lanes &= lanes - 1) {
        lane = std::countr_zero(lanes);
        const std::uint64_t place = address_in(base, wide, offset, lane) - window.start;
        if (place >= window.room || (place & misalignment) != 0) [[unlikely]]
          break;
        action(lane, window.bytes + place + lane * window.lane_stride);
      }
    }
  };
  instruction.address.wide ? visit(std::true_type()) : visit(std::false_type());
}

void BlockRunner::load(const Instruction& instruction, const Warp& warp, LaneMask lanes) const {
  with_unsigned(instruction.element_bytes, [&]<class T>(T) {
    for (std::size_t i = 0; i < instruction.elements; ++i) {
      Register* const result = &warp.registers.result(instruction.results[i]);
      for_each_place(instruction, warp, lanes, [=](int lane, const std::byte* place) {
        T value;
        std::memcpy(&value, place + i * sizeof value, sizeof value);
        result->set(lane, value);
      });
    }
  });
}

void BlockRunner::store(const Instruction& instruction, const Warp& warp, LaneMask lanes) const {
  with_unsigned(instruction.element_bytes, [&]<class T>(T) {
    for (std::size_t i = 0; i < instruction.elements; ++i) {
      const Register* const source = &warp.registers[instruction.sources[i]];
      for_each_place(instruction, warp, lanes, [=](int lane, std::byte* place) {
        const T value = T(bits_of(*source, sizeof(T) == 8, lane));
        std::memcpy(place + i * sizeof value, &value, sizeof value);
      });
    }
  });
}

void BlockRunner::atomic(const Instruction& instruction, const Warp& warp, LaneMask lanes) {
  std::unique_lock lock(launch_->mutex, std::defer_lock);
  if (instruction.space != Space::shared) lock.lock();
  Register& old = warp.registers.result(instruction.results[0]);
  const bool wide = instruction.results[0].wide;
  for_each_place(instruction, warp, lanes, [&](int lane, std::byte* place) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, place, instruction.element_bytes);
    wide ? old.set(lane, bits) : old.set(lane, std::uint32_t(bits));
    instruction.function(scratch_, warp.registers, instruction.sources.data());
    bits = bits_of(scratch_, wide, lane);
    std::memcpy(place, &bits, instruction.element_bytes);
  });
}

void BlockRunner::poison(const Instruction& instruction, const Warp& warp, LaneMask lanes) const {
  if (instruction.kind == Kind::store) {
    return for_each_place(instruction, warp, lanes, [&](int /*lane*/, std::byte* place) {
      std::memset(place, 0xFF, instruction.access_bytes());
    });
  }
  with_unsigned(instruction.element_bytes, [&]<class T>(T) {
    for (std::size_t i = 0; i < instruction.elements; ++i)
      for_each_lane(lanes, [&](int lane) { warp.registers.result(instruction.results[i]).set(lane, T(~T{})); });
  });
}

void BlockRunner::notify_access(const Instruction& instruction, const Warp& warp, WarpEvent event) const {
  const bool stores = instruction.kind == Kind::store;
  Access access{.kind = stores                           ? Access::Kind::store
                        : instruction.kind == Kind::load ? Access::Kind::load
                                                         : Access::Kind::atomic,
                .bytes = instruction.access_bytes()};
  std::array<std::array<std::byte, 16>, warp_size> stored{};
  std::array<LaneMask, std::size_t(Space::local) + 1> lanes_in{};
  for_each_lane(event.lanes.active, [&](int lane) {
    const Address address =
        address_in(warp.registers[instruction.address], instruction.address.wide, instruction.offset, lane);
    const auto [space, start] = resolve(instruction.space, address, launch_->memory);
    lanes_in[std::size_t(space)] |= LaneMask{1} << lane;
    access.addresses[lane] = address - start;
    for (std::size_t i = 0; stores && i < instruction.elements; ++i) {
      const std::uint64_t bits = bits_of(warp.registers[instruction.sources[i]], instruction.sources[i].wide, lane);
      std::memcpy(&stored[lane][i * instruction.element_bytes], &bits, instruction.element_bytes);
    }
  });

  event.access = &access;
  event.stored = stores ? &stored : nullptr;
  for (std::size_t space = 0; space < lanes_in.size(); ++space) {
    access.space = Space(space);
    access.lanes = lanes_in[space];
    if (access.lanes != 0) launch_->options.observer->instruction(event);
  }
}

}  // namespace rotor::emulator
