#include "sim/improve/search.hpp"

#include "sim/cardiac/tissue/tissue.hpp"
#include "sim/gpu/device.hpp"
#include "sim/improve/evaluation/gpu_evaluator.hpp"
#include "sim/improve/finals.hpp"
#include "sim/improve/population.hpp"
#include "sim/improve/saved_kernel.hpp"
#include "support/error.hpp"
#include "support/host.hpp"

namespace rotor::improve {
namespace {

constexpr std::size_t max_finalists = 5;

}  // namespace

Record run_search(Record record, const Subject& subject, FitnessEvaluator& evaluator, Control& control,
                  const Observer& observe) {
  record.subject = subject.grammar->source();
  observe(record, Phase::starting);
  const Evaluation start = evaluator.evaluate(std::array{subject.source(subject.original())}, Effort::careful);
  if (!start.results[0].verdict.right()) {
    throw std::runtime_error("the unchanged kernel fails: " + start.results[0].verdict.detail);
  }
  record.v4 = start.v4;
  record.v5 = start.v5;
  record.generations = {{control.seconds_unpaused(),
                         {start.results[0].rate},
                         {},
                         {subject.original().switches, {}, start.results[0].rate}}};

  Population population(record.plan, subject);
  const auto time_for_another = [&] {
    const double now = record.generations.back().seconds, before = record.generations.rbegin()[1].seconds;
    return now + (now - before) <= record.plan.seconds && !control.finishing_early();
  };
  do {
    observe(record, Phase::breeding);
    control.wait_if_paused();
    record.generations.push_back(population.advance(evaluator));
    record.generations.back().seconds = control.seconds_unpaused();
  } while (time_for_another());

  observe(record, Phase::finals);
  std::vector<Genome> finalists;
  for (const Population::Member& survivor : population.survivors()) {
    if (finalists.size() < max_finalists) finalists.push_back(survivor.genome);
  }
  record.winner = choose_winner(finalists, subject, evaluator, record.rejections);
  return record;
}

int default_compilers() { return std::min(available_threads(), Plan{}.population); }

std::string search_unavailable_reason() {
  return gpu::device().available() ? gpu::nvrtc_unavailable_reason() : gpu::device().unavailable_reason;
}

void require_searchable(const Plan& plan) {
  plan.check();
  if (const std::string reason = search_unavailable_reason(); !reason.empty()) {
    refuse("a search needs an NVIDIA GPU and NVRTC: {}", reason);
  }
  // A worker holds two tissues, and one of 1.5 times the side stands in for them.
  try {
    cardiac::Tissue::check_fits(plan.n * 3 / 2, plan.precision, cardiac::gpu_backend());
  } catch (const InputError&) {
    refuse("the GPU has too little free memory for a search at n = {}", plan.n);
  }
}

Record search_on_gpu(const Plan& plan, Control& control, const Observer& observe) {
  require_searchable(plan);
  std::filesystem::create_directories(saved_kernel_folder());
  const Target target = Target::this_gpu(plan.precision);
  GpuEvaluator evaluator({plan.precision, target.capability, plan.n, plan.compilers, plan.seed, saved_kernel_folder()},
                         control);
  return run_search({plan, gpu::device().name}, target, evaluator, control, observe);
}

}  // namespace rotor::improve
