#include "sim/improve/genetics/breeder.hpp"

#include <algorithm>

namespace rotor::improve {
namespace {

constexpr double share_of_patches = 0.25;

}  // namespace

Patch Breeder::draw_patch() {
  const auto choices = Grammar::of_subject().patches(static_cast<Patch::Kind>(below(3)));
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
  if (edits_lines_ && chance(share_of_patches)) {
    child.patches.push_back(draw_patch());
    return child;
  }
  while (child.switches == parent.switches || !target_.admits(child.switches)) {
    child.switches = parent.switches;
    const Switch& which = switch_table()[below(switch_table().size())];
    child.switches[which.name] = moved(which, parent.switches.at(which.name));
  }
  return child;
}

Genome Breeder::cross(const Genome& mother, const Genome& father) {
  Genome child = mother;
  do {
    for (auto& [name, value] : child.switches) value = (chance(0.5) ? mother : father).switches.at(name);
  } while (!target_.admits(child.switches));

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
  Genome genome;
  do {
    for (const Switch& each : switch_table()) genome.switches[each.name] = each.values[below(each.values.size())];
  } while (!target_.admits(genome.switches));
  while (edits_lines_ && chance(share_of_patches)) genome.patches.push_back(draw_patch());
  return genome;
}

}  // namespace rotor::improve
