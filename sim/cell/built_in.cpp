#include "sim/cell/built_in.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "support/embedded.hpp"
#include "support/synchronized.hpp"

namespace rotor::cell {
namespace {

BuiltInModel fenton_karma(std::string_view name, std::string_view title, std::vector<double> parameter_set) {
  return {
      name, title,
      "Fenton and Karma, Chaos 8:20 (1998); parameter sets of Fenton, Cherry, Hastings and Evans, Chaos 12:852 (2002)",
      "fenton-karma.mmt", std::move(parameter_set)};
}

// What `make` gave for this model the first time.
template <class Value, class Make>
const Value& remembered(const BuiltInModel& model, const Make& make) {
  static Synchronized<std::map<std::string_view, Value>> values;
  return *values.with([&](std::map<std::string_view, Value>& known) {
    const auto found = known.find(model.name);
    return &(found != known.end() ? found : known.emplace(model.name, make()).first)->second;
  });
}

}  // namespace

std::span<const BuiltInModel> built_in_models() {
  // clang-format off
  static const BuiltInModel models[] = {
      {"aliev-panfilov", "Aliev-Panfilov", "Aliev and Panfilov, Chaos Solitons Fractals 7:293 (1996)",
       "aliev-panfilov.mmt"},
      {"fitzhugh-nagumo", "FitzHugh-Nagumo",
       "FitzHugh, Biophys J 1:445 (1961), scaled as in Winfree, Chaos 1:303 (1991)", "fitzhugh-nagumo.mmt"},
      {"mitchell-schaeffer", "Mitchell-Schaeffer", "Mitchell and Schaeffer, Bull Math Biol 65:767 (2003)",
       "mitchell-schaeffer.mmt"},
      fenton_karma("fenton-karma-1", "Fenton-Karma, set 1", {}),
      fenton_karma("fenton-karma-3", "Fenton-Karma, set 3",
                   {3.33, 19.6, 1250, 870, 41, 0.25, 12.5, 33.33, 29, 10, 0.85, 0.13, 0.04}),
      fenton_karma("fenton-karma-4", "Fenton-Karma, set 4",
                   {3.33, 15.6, 5, 350, 80, 0.407, 9, 34, 26.5, 15, 0.45, 0.15, 0.04}),
      fenton_karma("fenton-karma-6", "Fenton-Karma, set 6",
                   {3.33, 9, 8, 250, 60, 0.395, 9, 33.33, 29, 15, 0.5, 0.13, 0.04}),
      fenton_karma("fenton-karma-8", "Fenton-Karma, set 8",
                   {13.03, 19.6, 1250, 800, 40, 0.45, 12.5, 33.25, 29, 10, 0.85, 0.13, 0.04}),
      fenton_karma("fenton-karma-9", "Fenton-Karma, set 9",
                   {3.33, 15, 2, 670, 61, 0.25, 12.5, 28, 29, 10, 0.45, 0.13, 0.05}),
      {"bueno-orovio", "Bueno-Orovio", "Bueno-Orovio, Cherry and Fenton, J Theor Biol 253:544 (2008)",
       "bueno-orovio.mmt"},
      {"beeler-reuter", "Beeler-Reuter", "Beeler and Reuter, J Physiol 268:177 (1977)", "beeler-reuter.mmt"},
      {"ten-tusscher", "ten Tusscher-Panfilov",
       "ten Tusscher and Panfilov, Am J Physiol Heart Circ Physiol 291:H1088 (2006)", "ten-tusscher.mmt"},
  };
  // clang-format on
  return models;
}

ModelPtr BuiltInModel::model() const {
  return remembered<ModelPtr>(*this, [&] {
    ModelPtr written = parse_model(embedded(fmt::format("assets/cells/{}", file)), file);
    if (parameter_set.empty()) return written;
    std::string source = source_with_constants(*written, parameter_set);
    source.replace(source.find(written->name), written->name.size(), title);
    return parse_model(source, file);
  });
}

const TissueSettings& BuiltInModel::settings() const {
  return remembered<TissueSettings>(*this, [&] { return *choose_settings(*model(), model()->default_constants()); });
}

const BuiltInModel* find_built_in_model(std::string_view name) {
  const auto found = std::ranges::find(built_in_models(), name, &BuiltInModel::name);
  return found == built_in_models().end() ? nullptr : &*found;
}

ModelPtr load_model(const std::string& name_or_file) {
  if (const BuiltInModel* built_in = find_built_in_model(name_or_file)) return built_in->model();
  std::error_code ignored;
  if (name_or_file.find_first_of("./") != std::string::npos || std::filesystem::exists(name_or_file, ignored))
    return read_model(name_or_file);
  std::vector<std::string_view> names;
  for (const BuiltInModel& built_in : built_in_models()) names.push_back(built_in.name);
  refuse("there is no model called '{}'; give a .mmt file, or one of {}", name_or_file, fmt::join(names, ", "));
}

}  // namespace rotor::cell
