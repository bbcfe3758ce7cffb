#include "sim/cardiac/files/vtk_reader.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>

#include "sim/cardiac/files/vtk_arrays.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace rotor::cardiac {
namespace {

constexpr std::size_t max_vtk_file_bytes = 1'000'000'000;

template <class Number>
float number_at(const char* bytes) {
  Number value{};
  std::memcpy(&value, bytes, sizeof value);
  return static_cast<float>(std::clamp<double>(value, -1e30, 1e30));
}

struct NumberType {
  std::string_view xml, legacy;
  std::size_t bytes;
  float (*convert)(const char*);
};

template <class Number>
constexpr NumberType type_of(std::string_view xml, std::string_view legacy) {
  return {xml, legacy, sizeof(Number), number_at<Number>};
}

constexpr std::array number_types{type_of<std::int8_t>("Int8", "char"),
                                  type_of<std::int8_t>("Int8", "signed_char"),
                                  type_of<std::uint8_t>("UInt8", "unsigned_char"),
                                  type_of<std::int16_t>("Int16", "short"),
                                  type_of<std::uint16_t>("UInt16", "unsigned_short"),
                                  type_of<std::int32_t>("Int32", "int"),
                                  type_of<std::uint32_t>("UInt32", "unsigned_int"),
                                  type_of<std::int64_t>("Int64", "long"),
                                  type_of<std::int64_t>("Int64", "vtktypeint64"),
                                  type_of<std::uint64_t>("UInt64", "unsigned_long"),
                                  type_of<std::uint64_t>("UInt64", "vtktypeuint64"),
                                  type_of<float>("Float32", "float"),
                                  type_of<double>("Float64", "double")};

const VtkImage::Array& mask_of(const VtkImage& file) {
  const VtkImage::Array* mask = nullptr;
  for (const VtkImage::Array& array : file.arrays) {
    if (array.components == 1 && (mask == nullptr || array.name == "tissue" || array.name == "mask")) mask = &array;
  }
  if (mask == nullptr) refuse("it has no array of one component, above 0 for tissue, to give the shape");
  return *mask;
}

VoxelImage voxels_of(const VtkImage& file) {
  const VtkImage::Array& mask = mask_of(file);
  const auto [x, y, z] = file.sides(mask.is_of_cells);
  for (const double spacing : file.spacing) {
    if (!(spacing >= 1e-6 && spacing <= 1e3)) refuse("its spacing must be from 1e-6 to 1000, not {}", spacing);
  }
  VoxelImage image{{x, y, z}, {x * file.spacing[0], y * file.spacing[1], z * file.spacing[2]}};
  const std::vector<float> values = mask.read();
  image.voxels.resize(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) image.voxels[i].is_tissue = values[i] > 0 ? 1 : 0;
  if (std::ranges::none_of(image.voxels, &VoxelImage::Voxel::is_tissue))
    refuse("its array {:?} is nowhere above 0, so there is no tissue", mask.name);

  const auto fibres = std::ranges::find(file.arrays, 3, &VtkImage::Array::components);
  if (fibres == file.arrays.end()) return image;
  if (fibres->is_of_cells != mask.is_of_cells)
    refuse("{:?} and {:?} must both be point data or both be cell data", mask.name, fibres->name);
  const std::vector<float> parts = fibres->read();
  for (std::size_t i = 0; i < values.size(); ++i)
    image.voxels[i].fibre = pack_fibre({parts[3 * i], parts[3 * i + 1], parts[3 * i + 2]});
  return image;
}

}  // namespace

std::array<int, 3> VtkImage::sides(bool of_cells) const {
  if (std::ranges::min(points) < 1) refuse("it gives no size of its image");
  std::array<double, 3> sides{};
  std::ranges::transform(points, sides.begin(),
                         [&](long long count) { return std::max(count - (of_cells ? 1 : 0), 1LL); });
  if (sides[0] * sides[1] * sides[2] > max_image_voxels)
    refuse("it has {} x {} x {} voxels, and the limit is {} in all", sides[0], sides[1], sides[2], max_image_voxels);
  return {static_cast<int>(sides[0]), static_cast<int>(sides[1]), static_cast<int>(sides[2])};
}

std::size_t VtkImage::values_in(const Array& array) const {
  const auto [x, y, z] = sides(array.is_of_cells);
  return static_cast<std::size_t>(x) * y * z * array.components;
}

VtkNumbers::VtkNumbers(std::string_view type, bool big_endian) : big_endian_(big_endian) {
  const auto found = std::ranges::find_if(
      number_types, [&](const NumberType& known) { return known.xml == type || known.legacy == type; });
  if (found == number_types.end()) refuse("{:?} is no type of number that Rotor reads", type.substr(0, 40));
  bytes_ = found->bytes;
  convert_ = found->convert;
}

std::vector<float> VtkNumbers::from_bytes(std::string_view bytes, std::size_t count) const {
  if (bytes.size() < count * bytes_) refuse("an array has {} of its {} values", bytes.size() / bytes_, count);
  std::vector<float> values(count);
  std::array<char, 8> one{};
  for (std::size_t i = 0; i < count; ++i) {
    bytes.copy(one.data(), bytes_, i * bytes_);
    if (big_endian_) std::reverse(one.begin(), one.begin() + bytes_);
    values[i] = convert_(one.data());
  }
  return values;
}

std::vector<float> VtkNumbers::from_text(std::string_view& text, std::size_t count) {
  std::vector<float> values;
  while (values.size() < count) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    double value = 0;
    const auto [end, error] = std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), value);
    if (text.empty()) refuse("an array has {} of its {} values", values.size(), count);
    if (error != std::errc())
      refuse("value {} of an array is {:?}, which is no number", values.size() + 1,
             text.substr(0, std::min<std::size_t>(text.find_first_of(" \t\r\n"), 20)));
    values.push_back(static_cast<float>(std::clamp(value, -1e30, 1e30)));
    text = {end, std::to_address(text.end())};
  }
  return values;
}

bool is_vtk_file(const std::filesystem::path& path) {
  return lower_case_extension(path) == ".vti" || lower_case_extension(path) == ".vtk";
}

std::shared_ptr<const VoxelImage> read_vtk_image(const std::filesystem::path& path) {
  const std::string contents = read_file(path, max_vtk_file_bytes);
  try {
    const std::string_view text = without_bom(contents);
    VoxelImage image = voxels_of(lower_case_extension(path) == ".vtk" ? parse_legacy_vtk(text) : parse_vtk_xml(text));
    image.file = std::filesystem::absolute(path);
    return std::make_shared<const VoxelImage>(std::move(image));
  } catch (const InputError& error) {
    refuse("cannot open {}: {}", path.string(), error.what());
  }
}

}  // namespace rotor::cardiac
