#include "sim/membrane/gpu_memory.hpp"

#include "sim/membrane/family.hpp"
#include "sim/membrane/generic/dense_engine.hpp"
#include "sim/membrane/specific/specific_model.hpp"

namespace rotor::membrane {
namespace {

template <class... Vectors>
std::size_t used_bytes(const Vectors&... vectors) {
  return (... + std::span(vectors).size_bytes());
}

GpuMemory generic_memory(const Model& model, std::size_t membranes) {
  const DenseRules rules(model, dense_rule_order(model, std::nullopt, 0));
  constexpr std::size_t word = sizeof(std::uint64_t);
  const std::size_t tables = used_bytes(rules.entries, rules.rules, rules.products);
  const std::size_t row = dense_row_length(model) * sizeof(std::uint32_t) + sizeof(DenseMembrane);
  const std::size_t report = (dense::Inbox + dense_row_length(model)) * word;
  return {.host = {{"Rule tables", tables}, {"Objects for the skin", report}},
          .device = {{"Multisets now", membranes * row},
                     {"Multisets next", membranes * row},
                     {"Selected rules", membranes * (dense_bytes_per_membrane(model) - 2 * row)},
                     {"Rule tables", tables},
                     {"Objects for the skin", report}},
          .at_start = {{"rules and first membrane", tables + row, true}},
          .with_selection = {{"does any rule apply?", word}, {"takers", word, false, "a send-in rule"}},
          .with_execution = {{"membranes, skin's objects", word + report}},
          .membranes = membranes,
          .bytes_per_membrane = row};
}

GpuMemory specific_memory(const Problem& problem, std::size_t membranes) {
  const std::unique_ptr<SpecificModel> specific = problem.family->specific_model(problem.input);
  const std::size_t cell = specific->bytes_per_cell(), tables = specific->table_bytes();
  GpuMemory memory{.host = {{"First membrane", cell}},
                   .device = {{"Packed membranes", plane_stride(membranes) * cell}},
                   .at_start = {{tables > 0 ? "input and first membrane" : "first membrane", tables + cell, true}},
                   .with_execution = {{"the skin's message", sizeof(Broadcast), true},
                                      {"totals", sizeof(StepTotals), false, "a block"}},
                   .membranes = membranes,
                   .bytes_per_membrane = cell};
  if (tables == 0) return memory;
  for (auto* side : {&memory.host, &memory.device}) side->push_back({"Input", tables});
  return memory;
}

}  // namespace

std::size_t GpuMemory::device_bytes() const {
  std::size_t sum = 0;
  for (const Block& block : device) sum += block.bytes;
  return sum;
}

GpuMemory gpu_memory(const Problem& problem, EngineKind kind) {
  const std::size_t membranes = std::size_t{1} << problem.divisions;
  return kind == EngineKind::Generic ? generic_memory(problem.model, membranes) : specific_memory(problem, membranes);
}

}  // namespace rotor::membrane
