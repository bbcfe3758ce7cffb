#include <algorithm>
#include <limits>
#include <numeric>
#include <optional>

#include "sim/emulator/compile/passes.hpp"
#include "sim/emulator/limits.hpp"
#include "support/error.hpp"

namespace rotor::emulator {
namespace {

using Kind = Instruction::Kind;
constexpr int none = -1;

struct BasicBlock {
  std::vector<Instruction> code;
  int next = none;    // if it runs off its end
  int target = none;  // of the branch at its end
  std::vector<int> predecessors;
  int rank = none;       // in reverse postorder
  std::vector<int> key;  // the ranks of the loops around it, from the outermost, and then its own
};

// nvcc makes an early return a jump to the last instruction. Such lanes leave at once, and wait for nobody.
void leave_early(std::vector<Instruction>& code) {
  for (auto jump = code.rbegin(); jump != code.rend(); ++jump) {
    if (jump->kind == Kind::branch && code[jump->target].kind == Kind::exit && !code[jump->target].guarded) {
      jump->kind = Kind::exit;
    }
  }
}

std::vector<BasicBlock> split(const std::vector<Instruction>& code) {
  std::vector<int> block_at(code.size() + 1);
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i].kind == Kind::branch && code[i].target != 0) block_at[code[i].target] = 1;
    if (code[i].kind == Kind::branch || code[i].ends_path()) block_at[i + 1] = 1;
  }
  std::partial_sum(block_at.begin(), block_at.end(), block_at.begin());
  std::vector<BasicBlock> blocks(block_at[code.size() - 1] + 1);
  for (std::size_t i = 0; i < code.size(); ++i) {
    BasicBlock& block = blocks[block_at[i]];
    block.code.push_back(code[i]);
    block.next = code[i].ends_path() ? none : block_at[i + 1];
    block.target = code[i].kind == Kind::branch ? block_at[code[i].target] : none;
  }
  return blocks;
}

// Ranks the blocks that can be reached, keeping the source's order where there is a choice.
std::vector<int> reverse_postorder(std::vector<BasicBlock>& blocks) {
  std::vector<int> order, path{0};
  std::vector<bool> seen(blocks.size());
  seen[0] = true;
  while (!path.empty()) {
    int unseen = none;
    for (const int successor : {blocks[path.back()].next, blocks[path.back()].target}) {
      if (successor != none && !seen[successor]) unseen = std::max(unseen, successor);
    }
    if (unseen == none) {
      order.push_back(path.back());
      path.pop_back();
    } else {
      seen[unseen] = true;
      path.push_back(unseen);
    }
  }
  std::ranges::reverse(order);
  for (int rank = 0; const int index : order) {
    blocks[index].rank = rank++;
    for (const int successor : {blocks[index].next, blocks[index].target}) {
      if (successor != none) blocks[successor].predecessors.push_back(index);
    }
  }
  return order;
}

// If the header starts a loop, marks its body and returns a block that all its iterations end in.
std::optional<BasicBlock> close_loop(std::vector<BasicBlock>& blocks, int header, const Kernel& kernel) {
  const int rank = blocks[header].rank, latch = int(blocks.size());
  std::vector<int> pending;
  for (const int index : blocks[header].predecessors) {
    if (blocks[index].rank < rank) continue;
    pending.push_back(index);
    if (blocks[index].next == header) blocks[index].next = latch;
    if (blocks[index].target == header) blocks[index].target = latch;
  }
  if (pending.empty()) return {};

  Instruction repeat{.kind = Kind::branch, .line = blocks[pending.back()].code.back().line};
  pending.push_back(header);
  while (!pending.empty()) {
    BasicBlock& block = blocks[pending.back()];
    pending.pop_back();
    if (block.rank < rank || (!block.key.empty() && block.key.back() == rank)) continue;
    block.key.push_back(rank);
    if (block.key.size() > max_nesting) {
      refuse("{}:{}: loops are nested more than {} deep", kernel.file, repeat.line, max_nesting);
    }
    repeat.polls |= std::ranges::any_of(block.code, &Instruction::polls);
    if (block.rank != rank) pending.insert(pending.end(), block.predecessors.begin(), block.predecessors.end());
  }
  return BasicBlock{
      .code = {repeat}, .target = header, .rank = std::numeric_limits<int>::max(), .key = blocks[header].key};
}

std::vector<Instruction> join(const std::vector<BasicBlock>& blocks, const std::vector<int>& order) {
  std::vector<Instruction> code;
  std::vector<int> starts(blocks.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const BasicBlock& block = blocks[order[i]];
    starts[order[i]] = int(code.size());
    code.insert(code.end(), block.code.begin(), block.code.end());
    code.back().target = block.target;
    if (block.next != none && (i + 1 == order.size() || order[i + 1] != block.next)) {
      code.push_back({.kind = Kind::branch, .target = block.next, .line = code.back().line});
    }
  }
  for (Instruction& instruction : code) {
    if (instruction.kind == Kind::branch) instruction.target = starts[instruction.target];
  }
  return code;
}

}  // namespace

void order_blocks(Kernel& kernel) {
  leave_early(kernel.code);
  std::vector<BasicBlock> blocks = split(kernel.code);
  std::vector<int> order = reverse_postorder(blocks);
  for (std::size_t i = 0, reached = order.size(); i < reached; ++i) {
    std::optional<BasicBlock> latch = close_loop(blocks, order[i], kernel);
    if (!latch) continue;
    kernel.warps_interleave |= latch->code[0].polls;
    order.push_back(int(blocks.size()));
    blocks.push_back(std::move(*latch));
  }
  for (BasicBlock& block : blocks) block.key.push_back(block.rank);
  std::ranges::sort(order, [&](int a, int b) { return blocks[a].key < blocks[b].key; });
  kernel.code = join(blocks, order);
}

}  // namespace rotor::emulator
