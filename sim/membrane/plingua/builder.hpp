#pragma once

#include <span>

#include "sim/membrane/plingua/rule_forms.hpp"

namespace rotor::membrane::plingua {

enum class NetworkPart { Neurons, Synapses, Input, InputTrain, Outputs, Mode };

// Collects what a running file declares, within the limits. These methods throw EvaluationError. Those with a body are
// for statements that only some models' files can hold.
class Builder {
 public:
  Builder() = default;
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  virtual ~Builder() = default;

  virtual Symbol symbol(const std::string& name) = 0;
  virtual Label label(const std::string& name) = 0;

  virtual void set_structure(const Brackets& /*tree*/, unsigned /*offset*/) {}
  virtual void add_children(Label /*parent*/, const Brackets& /*tree*/) {}
  virtual void set_network(NetworkPart /*part*/, std::span<const Label> /*labels*/,
                           std::span<const std::int64_t> /*numbers*/, unsigned /*offset*/) {}
  virtual void set_objects(Label label, Label environment, const Multiset& objects, bool adds, unsigned offset) = 0;
  virtual void expect_rules(double count) const = 0;
  virtual void add_rule(WrittenRule written, unsigned offset) = 0;
  // Made so far, with a network's neurons and synapses. Each earns the file more operations.
  virtual std::size_t rules() const = 0;
};

}  // namespace rotor::membrane::plingua
