#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace rotor::cardiac {

// What VTK's two formats have in common.
struct VtkImage {
  struct Array {
    std::string name;
    int components;
    bool is_of_cells;  // and not of points
    std::function<std::vector<float>()> read;
  };

  std::array<long long, 3> points{};
  std::array<double, 3> spacing{1, 1, 1};
  std::vector<Array> arrays;

  // Throws InputError if there are none, or too many.
  std::array<int, 3> sides(bool of_cells) const;
  std::size_t values_in(const Array& array) const;
};

// One of its types of number, by its name in either format. Both readers throw InputError unless they get `count`.
class VtkNumbers {
 public:
  VtkNumbers(std::string_view type, bool big_endian);

  std::size_t bytes() const { return bytes_; }
  std::vector<float> from_bytes(std::string_view bytes, std::size_t count) const;
  // Takes them from the front of the text.
  static std::vector<float> from_text(std::string_view& text, std::size_t count);

 private:
  std::size_t bytes_ = 0;
  float (*convert_)(const char*) = nullptr;
  bool big_endian_;
};

// Their arrays read from the text, which must outlive them.
VtkImage parse_vtk_xml(std::string_view text);
VtkImage parse_legacy_vtk(std::string_view text);

}  // namespace rotor::cardiac
