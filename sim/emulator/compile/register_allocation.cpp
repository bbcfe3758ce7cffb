#include <algorithm>

#include "sim/emulator/compile/passes.hpp"
#include "sim/emulator/limits.hpp"
#include "support/error.hpp"

namespace rotor::emulator {
namespace {

struct Interval {
  int first = -1;
  int last = -1;
};

struct Lifetime : Interval {
  bool wide = false;
  bool starts_with_write = false;
  std::uint32_t slot = 0;
};

template <class Visit>
void for_each_variable(Instruction& instruction, const Visit& visit) {
  const auto visit_variable = [&](Slot& slot, bool written) {
    if (slot.bank == Slot::variable) visit(slot, written);
  };
  visit_variable(instruction.guard, false);
  visit_variable(instruction.address, false);
  for (Slot& slot : instruction.sources) visit_variable(slot, false);
  for (Slot& slot : instruction.results) visit_variable(slot, true);
}

// For each instruction, the span of the outermost loop around it, or just itself.
std::vector<Interval> loop_spans(const std::vector<Instruction>& code) {
  std::vector<Interval> spans(code.size());
  for (int last = int(code.size()) - 1; last >= 0;) {
    int first = last;
    for (int i = last; i >= first; --i) {
      if (code[i].kind == Instruction::Kind::branch) first = std::min(first, code[i].target);
    }
    std::fill(spans.begin() + first, spans.begin() + last + 1, Interval{first, last});
    last = first - 1;
  }
  return spans;
}

std::vector<Lifetime> lifetimes_in(Kernel& kernel) {
  std::vector<Lifetime> lifetimes(kernel.registers);
  std::vector<int> entries(kernel.code.size());  // how many instructions up to this one are jumped to
  for (int i = 0; Instruction& instruction : kernel.code) {
    if (instruction.kind == Instruction::Kind::branch) entries[instruction.target] = 1;
    for_each_variable(instruction, [&](const Slot& slot, bool written) {
      Lifetime& life = lifetimes[slot.index];
      if (life.first < 0) life = {{i, i}, slot.wide, written && !instruction.guarded};
      life.last = i;
    });
    ++i;
  }
  for (std::size_t i = 1; i < entries.size(); ++i) entries[i] += entries[i - 1];

  // A value may be carried round a loop, unless every use follows its write with no way in between them.
  const std::vector<Interval> spans = loop_spans(kernel.code);
  for (Lifetime& life : lifetimes) {
    if (life.first < 0 || (life.starts_with_write && entries[life.first] == entries[life.last])) continue;
    life.first = spans[life.first].first;
    life.last = spans[life.last].last;
  }
  return lifetimes;
}

}  // namespace

void allocate_registers(Kernel& kernel) {
  std::vector<Lifetime> lifetimes = lifetimes_in(kernel);
  std::vector<std::vector<Lifetime*>> starting(kernel.code.size()), ending(kernel.code.size());
  for (Lifetime& life : lifetimes) {
    if (life.first < 0) continue;
    starting[life.first].push_back(&life);
    ending[life.last].push_back(&life);
  }

  // The widths lay their lanes out differently, and lanes on another path may still need theirs: they never share.
  std::array<std::vector<std::uint32_t>, 2> free_slots;
  kernel.registers = 0;
  for (std::size_t i = 0; i < kernel.code.size(); ++i) {
    for (Lifetime* life : starting[i]) {
      std::vector<std::uint32_t>& free = free_slots[life->wide ? 1 : 0];
      if (free.empty()) free.push_back(std::uint32_t(kernel.registers++));
      life->slot = free.back();
      free.pop_back();
    }
    if (kernel.registers > max_live_registers) {
      refuse("{}:{}: a thread needs more than {} registers", kernel.file, kernel.code[i].line, max_live_registers);
    }
    for (const Lifetime* life : ending[i]) free_slots[life->wide ? 1 : 0].push_back(life->slot);
    for_each_variable(kernel.code[i], [&](Slot& slot, bool /*written*/) { slot.index = lifetimes[slot.index].slot; });
  }
}

}  // namespace rotor::emulator
