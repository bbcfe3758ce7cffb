#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "support/temporary_name.hpp"

namespace rotor {

// Both refuse, by name and before reading, anything but a regular file of at most max_bytes. This returns its size.
std::size_t check_readable(const std::filesystem::path& path, std::size_t max_bytes);
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

// A file written under a hidden name beside its destination, which it takes only when whole.
// Failures name the destination and the cause. Dropping it unpublished leaves nothing behind.
// A symbolic link is followed and kept. A device or a pipe, such as /dev/stdout, is written straight to.
class DraftFile {
 public:
  enum class Existing { replace, keep };

  explicit DraftFile(std::filesystem::path destination, Existing existing = Existing::replace);
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  void append(std::string_view bytes);
  // For another program to write to. It cannot bring back a draft that has been removed.
  std::filesystem::path draft_path() const;

  // Returns its name. To keep an existing file it takes the first free one of "a.png", "a-2.png", "a-3.png" ...
  std::filesystem::path publish();

 private:
  [[noreturn]] void fail() const;
  std::filesystem::path claim_free_name() const;

  std::filesystem::path destination_;
  Existing existing_;
  std::filesystem::path target_;        // where the destination's links lead
  std::optional<TemporaryName> draft_;  // none for a device
  int descriptor_ = -1;
};

// Lets a bad path fail before long work and not after it.
inline void check_writable(const std::filesystem::path& path) { const DraftFile trial(path); }
void replace_file(const std::filesystem::path& path, std::string_view bytes);
std::filesystem::path write_new_file(const std::filesystem::path& wanted, std::string_view bytes);
// Creates the first free folder of "a", "a-2", "a-3" ... and returns it.
std::filesystem::path create_new_folder(const std::filesystem::path& wanted);

// ".cnf" for "a.CNF", and ".cnf.gz" for "a.cnf.gz".
std::string lower_case_extension(const std::filesystem::path& path);
// A user's title as part of a file name: letters, digits and single hyphens.
std::string file_name_from(std::string_view text);

}  // namespace rotor
