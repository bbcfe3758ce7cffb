#include "sim/membrane/population/series.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <numeric>

#include "sim/membrane/source.hpp"
#include "support/error.hpp"

namespace rotor::membrane::population {
namespace {

bool reads_before(const std::string& a, const std::string& b) { return strverscmp(a.c_str(), b.c_str()) < 0; }

Series from_symbols(const System& system, std::vector<std::string> names, const std::vector<std::uint32_t>& of_symbol,
                    std::uint32_t environment) {
  Series series{std::move(names)};
  for (const Slot& slot : system.slots) {
    const bool counts = environment == none || system.regions[slot.region].environment == environment;
    series.of_slot.push_back(counts ? of_symbol[slot.symbol] : none);
  }
  return series;
}

// Spaces and commas part them, except within braces.
std::vector<std::string> words_of(std::string_view list) {
  std::vector<std::string> words(1);
  bool braced = false;
  for (const char letter : list) {
    braced = letter == '{' || (braced && letter != '}');
    if (letter != ' ' && (braced || letter != ',')) {
      words.back() += letter;
    } else if (!braced) {
      words.emplace_back();
    }
  }
  std::erase(words, "");
  return words;
}

bool stands_for(std::string_view word, std::string_view object) {
  const bool indexed = word.ends_with('}');
  const std::string_view start = word.substr(0, word.size() - (indexed ? 1 : 0));
  return word == object || (object.starts_with(start) && object.substr(start.size()).starts_with(indexed ? ',' : '{'));
}

}  // namespace

Series each_object(const System& system) {
  std::vector<Symbol> order(system.alphabet.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, [&](Symbol a, Symbol b) { return reads_before(system.alphabet[a], system.alphabet[b]); });
  std::vector<std::string> names;
  std::vector<std::uint32_t> of_symbol(order.size());
  for (const Symbol symbol : order) {
    of_symbol[symbol] = names.size();
    names.push_back(system.alphabet[symbol]);
  }
  return from_symbols(system, std::move(names), of_symbol, none);
}

Series populations(const System& system, std::string_view list, std::uint32_t environment) {
  std::vector<std::string> names;
  std::vector<std::uint32_t> of_symbol(system.alphabet.size(), none);
  for (const std::string& word : words_of(list)) {
    if (std::ranges::count(names, word) > 0) continue;
    bool found = false;
    for (Symbol symbol = 0; symbol < of_symbol.size(); ++symbol) {
      if (!stands_for(word, system.alphabet[symbol])) continue;
      found = true;
      if (of_symbol[symbol] == none || names[of_symbol[symbol]].size() < word.size()) of_symbol[symbol] = names.size();
    }
    if (!found) refuse("the model has no object called {}", printable(word));
    names.push_back(word);
  }
  return from_symbols(system, std::move(names), of_symbol, environment);
}

std::string initial_populations(const System& system, std::size_t most) {
  std::map<std::string, double> totals;
  for (std::size_t slot = 0; slot < system.slots.size(); ++slot) {
    const std::string& name = system.alphabet[system.slots[slot].symbol];
    const std::size_t comma = name.find(',');
    if (system.counts[slot] == 0) continue;
    totals[comma == std::string::npos ? name : name.substr(0, comma) + '}'] += static_cast<double>(system.counts[slot]);
  }
  std::vector<std::string> names;
  names.reserve(totals.size());
  for (const auto& [name, total] : totals) names.push_back(name);
  std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) { return totals.at(name); });
  // An object of which each environment has one is a clock.
  const auto is_clock = [&](const std::string& name) { return totals.at(name) <= std::ssize(system.environments); };
  if (!std::ranges::all_of(names, is_clock)) std::erase_if(names, is_clock);
  names.resize(std::min(names.size(), most));
  std::ranges::sort(names, reads_before);
  std::string list;
  for (const std::string& name : names) list.append(list.empty() ? "" : " ").append(name);
  return list;
}

}  // namespace rotor::membrane::population
