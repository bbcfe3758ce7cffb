#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace rotor {

// Refuses, by name and before reading, anything but a regular file of at most max_bytes.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

// A file written under a hidden name beside its destination, which it takes only when whole.
// Failures name the destination and the cause. Dropping it unpublished leaves nothing behind.
class DraftFile {
 public:
  explicit DraftFile(std::filesystem::path destination);
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  void append(std::string_view bytes);
  // For another program to write to.
  const std::filesystem::path& draft_path() const { return draft_; }

  void publish_replacing();
  // Takes the first free name of "a.png", "a-2.png", "a-3.png" ... and returns it.
  std::filesystem::path publish_as_new();

 private:
  [[noreturn]] void fail() const;
  void flush() const;

  std::filesystem::path destination_;
  std::filesystem::path draft_;
  int descriptor_ = -1;
};

// Lets a bad path fail before long work and not after it.
inline void check_writable(const std::filesystem::path& path) { const DraftFile trial(path); }
void replace_file(const std::filesystem::path& path, std::string_view bytes);
std::filesystem::path write_new_file(const std::filesystem::path& wanted, std::string_view bytes);
// Creates the first free folder of "a", "a-2", "a-3" ... and returns it.
std::filesystem::path create_new_folder(const std::filesystem::path& wanted);

std::string lower_case_extension(const std::filesystem::path& path);
// A user's title as part of a file name: letters, digits and single hyphens.
std::string file_name_from(std::string_view text);

}  // namespace rotor
