#include "sim/improve/genetics/breeder.hpp"

#include <algorithm>

namespace rotor::improve {

bool Breeder::changes_a_line() {
  return edits_lines_ && (subject_.switches.empty() || chance(subject_.share_of_patches));
}

Patch Breeder::draw_patch() {
  std::span<const Patch> choices;
  while (choices.empty())
    choices = subject_.grammar->patches(static_cast<Patch::Kind>(below(subject_.grammar->kinds_of_patch())));
  return choices[below(choices.size())];
}

int Breeder::moved(const Switch& which, int value) {
  const auto count = std::ssize(which.values);
  const auto at = std::ranges::find(which.values, value) - which.values.begin();
  if (!which.words.empty()) return which.values[(at + 1 + below(count - 1)) % count];
  const int distance = chance(0.7) ? 1 : 2;
  return which.values[std::clamp<std::ptrdiff_t>(chance(0.5) ? at + distance : at - distance, 0, count - 1)];
}

Genome Breeder::mutate(const Genome& parent) {
  Genome child = parent;
  if (changes_a_line()) {
    child.patches.push_back(draw_patch());
    return child;
  }
  while (child.switches == parent.switches || !subject_.admits(child.switches)) {
    child.switches = parent.switches;
    const Switch& which = subject_.switches[below(subject_.switches.size())];
    child.switches[which.name] = moved(which, parent.switches.at(which.name));
  }
  return child;
}

Genome Breeder::cross(const Genome& mother, const Genome& father) {
  Genome child = mother;
  do {
    for (auto& [name, value] : child.switches) value = (chance(0.5) ? mother : father).switches.at(name);
  } while (!subject_.admits(child.switches));

  const auto stretch = [&](const std::vector<Patch>& patches) {
    const int one = below(patches.size() + 1), other = below(patches.size() + 1);
    return std::pair(patches.begin() + std::min(one, other), patches.begin() + std::max(one, other));
  };
  const auto [cut, rest] = stretch(child.patches);
  const auto [first, last] = stretch(father.patches);
  child.patches.insert(child.patches.erase(cut, rest), first, last);
  return child;
}

Genome Breeder::draw() {
  Genome genome = subject_.original();
  do {
    for (const Switch& each : subject_.switches) genome.switches[each.name] = each.values[below(each.values.size())];
  } while (!subject_.admits(genome.switches));
  constexpr double chance_of_another_patch = 0.25;
  for (bool more = changes_a_line(); more; more = chance(chance_of_another_patch))
    genome.patches.push_back(draw_patch());
  return genome;
}

}  // namespace rotor::improve
