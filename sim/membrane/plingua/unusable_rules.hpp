#pragma once

#include <span>

#include "sim/membrane/model.hpp"
#include "sim/membrane/source.hpp"

namespace rotor::membrane::plingua {

// Warns of the first few rules that name a label which no membrane has, or take an object which nothing produces.
// `offsets` has each rule's place, and `written` the objects of every @ms. A tissue's environment is still a membrane.
void warn_of_unusable_rules(Model& model, const Source& source, std::span<const unsigned> offsets,
                            const Multiset& written);

}  // namespace rotor::membrane::plingua
