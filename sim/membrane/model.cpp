#include "sim/membrane/model.hpp"

#include <algorithm>

#include "sim/membrane/limits.hpp"

namespace rotor::membrane {

Count add_product(Count sum, Count count, Count times) {
  Count product = 0;
  if (__builtin_mul_overflow(count, times, &product) || product > limits::count - sum) {
    throw LimitReached("an object would have more than 2^63 - 1 copies");
  }
  return sum + product;
}

Multiset normalised(std::vector<Item> items) {
  std::ranges::sort(items, {}, &Item::symbol);
  std::size_t kept = 0;
  for (const Item item : items) {
    if (kept > 0 && items[kept - 1].symbol == item.symbol) {
      items[kept - 1].count = add_product(items[kept - 1].count, item.count);
    } else if (item.count > 0) {
      items[kept++] = item;
    }
  }
  items.resize(kept);
  return items;
}

Count count_of(const Multiset& objects, Symbol symbol) {
  const auto found = std::ranges::lower_bound(objects, symbol, {}, &Item::symbol);
  return found != objects.end() && found->symbol == symbol ? found->count : 0;
}

double size_of(const Multiset& objects) {
  double size = 0;
  for (const Item& item : objects) size += static_cast<double>(static_cast<std::int64_t>(item.count));
  return size;
}

std::uint32_t Names::intern(const std::string& name) {
  const auto [entry, added] = ids_.try_emplace(name, names_.size());
  if (added) names_.push_back(name);
  return entry->second;
}

std::uint32_t Names::find(const std::string& name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? none : found->second;
}

}  // namespace rotor::membrane
