#include <algorithm>
#include <sstream>

#include "sim/cardiac/files/vtk_arrays.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace rotor::cardiac {
namespace {

class LegacyParser {
 public:
  explicit LegacyParser(std::string_view text) : all_(text), rest_(text) {}

  VtkImage parse() try {
    if (!next_line().starts_with("# vtk DataFile")) refuse("a legacy VTK file begins with '# vtk DataFile'");
    take_line();  // its title
    while (!rest_.empty()) {
      std::istringstream words{std::string(next_line())};
      if (std::string keyword; words >> keyword) read(keyword, words);
    }
    return image_;
  } catch (const InputError& error) {
    refuse("line {}: {}", 1 + std::ranges::count(all_.substr(0, line_start_), '\n'), error.what());
  }

 private:
  std::string_view take_line() {
    constexpr std::size_t longest = 1000;
    line_start_ = all_.size() - rest_.size();
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    return trimmed(line).substr(0, longest);
  }

  // That is not blank.
  std::string_view next_line() {
    std::string_view line;
    while (line.empty() && !rest_.empty()) line = take_line();
    return line;
  }

  void read(const std::string& keyword, std::istringstream& words) {
    std::string name, type;
    int components = 1;
    if (keyword == "ASCII" || keyword == "BINARY") {
      binary_ = keyword == "BINARY";
    } else if (keyword == "DATASET") {
      if (words >> type; type != "STRUCTURED_POINTS")
        refuse("it holds {:?} and no image; in ParaView, apply Resample To Image and save that", type);
    } else if (keyword == "DIMENSIONS") {
      if (!image_.arrays.empty()) refuse("DIMENSIONS must come before the arrays");
      words >> image_.points[0] >> image_.points[1] >> image_.points[2];
    } else if (keyword == "SPACING" || keyword == "ASPECT_RATIO") {
      words >> image_.spacing[0] >> image_.spacing[1] >> image_.spacing[2];
    } else if (keyword == "POINT_DATA" || keyword == "CELL_DATA") {
      of_cells_ = keyword == "CELL_DATA";
    } else if (keyword == "SCALARS") {
      if (words >> name >> type && !words.eof()) words >> components;
      if (!next_line().starts_with("LOOKUP_TABLE")) refuse("a line LOOKUP_TABLE must follow SCALARS");
      add_array(name, type, components);
    } else if (keyword == "COLOR_SCALARS") {
      words >> name >> components;
      add_array(name, "unsigned_char", components);
    } else if (keyword == "VECTORS" || keyword == "NORMALS") {
      words >> name >> type;
      add_array(name, type, 3);
    } else if (keyword == "FIELD") {
      words >> name >> fields_left_;
    } else if (keyword == "METADATA") {
      while (!take_line().empty()) {
      }
    } else if (fields_left_ > 0) {
      --fields_left_;
      long long tuples = 0;
      words >> components >> tuples >> type;
      add_array(keyword, type, components);
    } else if (keyword != "ORIGIN") {
      refuse("{:?} has no meaning here", keyword.substr(0, 40));
    }
    if (words.fail()) refuse("something is missing after {:?}", keyword.substr(0, 40));
  }

  void add_array(const std::string& name, const std::string& type, int components) {
    if (components < 1 || components > 9) refuse("an array has 1 to 9 components, not {}", components);
    VtkImage::Array array{name, components, of_cells_};
    const std::size_t count = image_.values_in(array);
    const VtkNumbers numbers(type, true);
    array.read = [numbers, count, data = rest_, binary = binary_]() mutable {
      return binary ? numbers.from_bytes(data, count) : VtkNumbers::from_text(data, count);
    };
    if (binary_) {
      if (rest_.size() < count * numbers.bytes()) refuse("the array {:?} is cut short", name);
      rest_.remove_prefix(count * numbers.bytes());
    } else {
      VtkNumbers::from_text(rest_, count);
    }
    image_.arrays.push_back(std::move(array));
  }

  std::string_view all_, rest_;
  std::size_t line_start_ = 0;
  VtkImage image_;
  bool binary_ = false, of_cells_ = false;
  int fields_left_ = 0;
};

}  // namespace

VtkImage parse_legacy_vtk(std::string_view text) { return LegacyParser(text).parse(); }

}  // namespace rotor::cardiac
