#pragma once

#include <functional>

#include "sim/improve/evaluation/control.hpp"
#include "sim/improve/evaluation/evaluator.hpp"
#include "sim/improve/genetics/subject.hpp"
#include "sim/improve/record.hpp"

namespace rotor::improve {

enum class Phase { starting, breeding, finals, over };
using Observer = std::function<void(const Record&, Phase)>;

// Breeds one generation, and as many more as fit in the plan's time, and then chooses the winner.
Record run_search(Record record, const Subject& subject, FitnessEvaluator& evaluator, Control& control,
                  const Observer& observe);

// As many as there are processors, or children to compile.
int default_compilers();
// Empty if this computer can search.
std::string search_unavailable_reason();
// Throws InputError if the plan cannot be carried out here.
void require_searchable(const Plan& plan);
Record search_on_gpu(const Plan& plan, Control& control, const Observer& observe);

}  // namespace rotor::improve
