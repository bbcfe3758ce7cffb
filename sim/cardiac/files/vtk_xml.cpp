#include <simdutf.h>
#include <zlib.h>

#include <pugixml.hpp>

#include <algorithm>
#include <memory>
#include <sstream>

#include "sim/cardiac/files/vtk_arrays.hpp"
#include "support/error.hpp"

namespace rotor::cardiac {
namespace {

// Hands out the bytes of an array, which lie as they are or in base64.
class ByteSource {
 public:
  ByteSource(std::string_view data, bool base64) : rest_(data), base64_(base64) {}

  // A header may be encoded apart from what follows it, or with it.
  std::string take(std::size_t count) {
    if (!base64_) {
      decoded_ = rest_.substr(0, count);
      rest_.remove_prefix(decoded_.size());
    }
    while (decoded_.size() < count) decode_more(count - decoded_.size());
    std::string bytes = decoded_.substr(0, count);
    decoded_.erase(0, count);
    return bytes;
  }

 private:
  void decode_more(std::size_t wanted) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (rest_.empty() || !base64_) refuse("an array is cut short");
    std::size_t length = 0;
    for (std::size_t letters = 0; length < rest_.size() && letters < (wanted + 2) / 3 * 4; ++length)
      letters += rest_[length] > ' ' ? 1 : 0;
    const std::string_view text = rest_.substr(0, length);
    const std::size_t old_size = decoded_.size();
    decoded_.resize(old_size + length);
    const simdutf::result result = simdutf::base64_to_binary(text.data(), text.size(), decoded_.data() + old_size);
    if (result.error != simdutf::SUCCESS) refuse("an array is damaged or cut short: it is not base64");
    decoded_.resize(old_size + result.count);
    rest_.remove_prefix(length);
  }

  std::string_view rest_;
  bool base64_;
  std::string decoded_;
};

class XmlFile {
 public:
  explicit XmlFile(std::string_view text) {
    // Appended bytes are not XML.
    std::string xml(text.substr(0, text.find("<AppendedData")));
    if (const std::size_t underscore = text.find('_', text.find('>', xml.size())); underscore != std::string::npos) {
      xml = std::string(text.substr(0, underscore)) + "</AppendedData></VTKFile>";
      appended_ = text.substr(underscore + 1);
    }
    if (const pugi::xml_parse_result result = document_.load_buffer(xml.data(), xml.size()); !result)
      refuse("line {}: {}", 1 + std::ranges::count(text.substr(0, result.offset), '\n'), result.description());
    if (const std::string_view type = attribute("type"); type != "ImageData")
      refuse("it holds {:?} and no image; in ParaView, apply Resample To Image and save that", type.substr(0, 40));
  }

  pugi::xml_node root() const { return document_.child("VTKFile"); }

  std::vector<float> read(pugi::xml_node array, std::size_t count) const {
    const std::string_view format = array.attribute("format").value();
    std::string_view data = array.text().get();
    if (format == "ascii") return VtkNumbers::from_text(data, count);
    const bool is_appended = format == "appended";
    if (is_appended)
      data = appended_.substr(std::min<std::size_t>(array.attribute("offset").as_ullong(), appended_.size()));
    const std::string_view encoding = root().child("AppendedData").attribute("encoding").value();
    ByteSource source(data, !is_appended || encoding == "base64");
    const VtkNumbers numbers(array.attribute("type").value(), is_big_endian());
    const std::size_t bytes = count * numbers.bytes();
    if (!attribute("compressor").empty()) return numbers.from_bytes(uncompressed(source, bytes), count);
    return numbers.from_bytes(source.take(std::min(header_number(source), bytes)), count);
  }

 private:
  std::string_view attribute(const char* name) const { return root().attribute(name).value(); }
  bool is_big_endian() const { return attribute("byte_order") == "BigEndian"; }

  std::size_t header_number(ByteSource& source) const {
    std::string bytes = source.take(attribute("header_type") == "UInt64" ? 8 : 4);
    if (!is_big_endian()) std::ranges::reverse(bytes);
    std::size_t number = 0;
    for (const unsigned char byte : bytes) number = number << 8 | byte;
    return number;
  }

  std::string uncompressed(ByteSource& source, std::size_t most) const {
    if (attribute("compressor") != "vtkZLibDataCompressor")
      refuse("it is compressed by {:?}; save it with ZLib, or with none", attribute("compressor").substr(0, 40));
    const std::size_t blocks = header_number(source), block_bytes = std::min(header_number(source), most);
    header_number(source);  // the size of the last
    std::vector<std::size_t> sizes;
    while (sizes.size() < blocks) sizes.push_back(std::min(header_number(source), 2 * most + 1000));
    std::string bytes;
    for (const std::size_t size : sizes) {
      const std::string packed = source.take(size);
      const std::size_t old_size = bytes.size();
      uLongf room = std::min(block_bytes, most - old_size);
      bytes.resize(old_size + room);
      if (uncompress(reinterpret_cast<Bytef*>(bytes.data() + old_size), &room,
                     reinterpret_cast<const Bytef*>(packed.data()), packed.size()) != Z_OK)
        refuse("an array is damaged, or larger than the image");
      bytes.resize(old_size + room);
    }
    return bytes;
  }

  pugi::xml_document document_;
  std::string_view appended_;
};

}  // namespace

VtkImage parse_vtk_xml(std::string_view text) {
  const auto file = std::make_shared<const XmlFile>(text);
  const pugi::xml_node data = file->root().child("ImageData"), piece = data.child("Piece");
  if (piece.next_sibling("Piece")) refuse("it is in several pieces; save it as one");
  VtkImage image;
  std::istringstream extent(piece.attribute("Extent").value()), spacing(data.attribute("Spacing").as_string("1 1 1"));
  for (int axis = 0; axis < 3; ++axis) {
    int first = 0, last = 0;
    if (!(extent >> first >> last)) refuse("its Piece needs an Extent of six whole numbers");
    if (!(spacing >> image.spacing[axis])) refuse("its Spacing needs three numbers");
    image.points[axis] = 1LL + last - first;
  }
  for (const bool of_cells : {false, true}) {
    for (const pugi::xml_node node : piece.child(of_cells ? "CellData" : "PointData").children("DataArray")) {
      VtkImage::Array& array = image.arrays.emplace_back(
          VtkImage::Array{node.attribute("Name").value(), node.attribute("NumberOfComponents").as_int(1), of_cells});
      array.read = [file, node, count = image.values_in(array)] { return file->read(node, count); };
    }
  }
  return image;
}

}  // namespace rotor::cardiac
