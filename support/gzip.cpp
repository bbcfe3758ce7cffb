#include "support/gzip.hpp"

#include <zlib.h>

#include <array>
#include <memory>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/units.hpp"

namespace rotor {

std::string read_gzip_file(const std::filesystem::path& path, std::size_t max_bytes) {
  check_readable(path, max_bytes);
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rbe"), gzclose);
  if (!file) refuse("cannot read {}: {}", path.string(), std::generic_category().message(errno));
  const auto read = [&](char* to, std::size_t count) {
    const std::size_t got = gzfread(to, 1, count, file.get());
    int status = Z_OK;
    gzerror(file.get(), &status);
    if (status != Z_OK) refuse("cannot unpack {}: it is damaged or cut short", path.string());
    return got;
  };
  // The size that a file states may be false, so a first pass measures it.
  std::array<char, 1 << 16> chunk{};
  std::size_t size = 0;
  while (const std::size_t got = read(chunk.data(), chunk.size())) {
    size += got;
    if (size > max_bytes) refuse("{} unpacks to more than the limit of {}", path.string(), format_bytes(max_bytes));
  }
  gzrewind(file.get());
  std::string bytes(size, '\0');
  bytes.resize(read(bytes.data(), size));
  return bytes;
}

}  // namespace rotor
