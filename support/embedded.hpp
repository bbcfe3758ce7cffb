#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace rotor {

// A file compiled into the program. Its path is the one in the source tree, and a zero byte follows its contents.
struct EmbeddedFile {
  std::string_view path;
  std::string_view contents;
};

std::span<const EmbeddedFile> embedded_files();
std::string_view embedded(std::string_view path);
std::vector<EmbeddedFile> embedded_under(std::string_view folder);

}  // namespace rotor
