#include "support/embedded.hpp"

#include <stdexcept>
#include <string>

namespace rotor {

std::string_view embedded(std::string_view path) {
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == path) return file.contents;
  }
  throw std::logic_error("not compiled into the program: " + std::string(path));
}

std::vector<EmbeddedFile> embedded_under(std::string_view folder) {
  std::vector<EmbeddedFile> files;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with(folder)) files.push_back(file);
  }
  return files;
}

}  // namespace rotor
