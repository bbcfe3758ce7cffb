#include "support/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <system_error>

#include "support/error.hpp"
#include "support/units.hpp"

namespace rotor {
namespace fs = std::filesystem;
namespace {

std::string last_error() { return std::generic_category().message(errno); }

fs::path numbered(const fs::path& wanted, int number) {
  if (number == 1) return wanted;
  return wanted.parent_path() / fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string());
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) refuse("cannot read {}: {}", path.string(), error.message());
  if (!fs::is_regular_file(status)) refuse("cannot read {}: it is not a file", path.string());
  const std::size_t size = fs::file_size(path);
  if (size > max_bytes) {
    refuse("{} is too large: {}, and the limit is {}", path.string(), format_bytes(size), format_bytes(max_bytes));
  }
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    refuse("cannot read {}: {}", path.string(), last_error());
  }
  return bytes;
}

DraftFile::DraftFile(fs::path destination) : destination_(std::move(destination)) {
  static std::atomic<int> drafts = 0;
  std::error_code ignored;
  if (fs::exists(destination_, ignored) && !fs::is_regular_file(destination_, ignored)) {
    refuse("cannot write {}: it is not a file", destination_.string());
  }
  do {
    draft_ = destination_.parent_path() / fmt::format(".rotor-{}-{}.part", getpid(), ++drafts);
    descriptor_ = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  } while (descriptor_ < 0 && errno == EEXIST);
  if (descriptor_ < 0) fail();
}

DraftFile::~DraftFile() {
  close(descriptor_);
  unlink(draft_.c_str());
}

void DraftFile::fail() const {
  throw std::runtime_error(fmt::format("cannot write {}: {}", destination_.string(), last_error()));
}

void DraftFile::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

void DraftFile::flush() const {
  if (fsync(descriptor_) != 0) fail();
}

void DraftFile::publish_replacing() {
  flush();
  if (rename(draft_.c_str(), destination_.c_str()) != 0) fail();
}

fs::path DraftFile::publish_as_new() {
  flush();
  for (int number = 1;; ++number) {
    // Claiming the name first works on every file system, memory sticks and network shares included.
    fs::path candidate = numbered(destination_, number);
    const int claim = open(candidate.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (claim < 0 && errno == EEXIST) continue;
    if (claim < 0) fail();
    close(claim);
    if (rename(draft_.c_str(), candidate.c_str()) != 0) fail();
    return candidate;
  }
}

void replace_file(const fs::path& path, std::string_view bytes) {
  DraftFile draft(path);
  draft.append(bytes);
  draft.publish_replacing();
}

fs::path write_new_file(const fs::path& wanted, std::string_view bytes) {
  DraftFile draft(wanted);
  draft.append(bytes);
  return draft.publish_as_new();
}

fs::path create_new_folder(const fs::path& wanted) {
  for (int number = 1;; ++number) {
    fs::path candidate = numbered(wanted, number);
    std::error_code error;
    if (fs::create_directories(candidate, error)) return candidate;
    std::error_code ignored;
    if (error && !fs::exists(candidate, ignored)) {
      throw std::runtime_error(fmt::format("cannot create {}: {}", candidate.string(), error.message()));
    }
  }
}

std::string lower_case_extension(const std::filesystem::path& path) {
  std::string extension = path.extension();
  std::ranges::transform(extension, extension.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return extension;
}

std::string file_name_from(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string name;
  for (const unsigned char letter : text.substr(0, longest)) {
    if (std::isalnum(letter) != 0) {
      name += static_cast<char>(std::tolower(letter));
    } else if (!name.empty() && name.back() != '-') {
      name += '-';
    }
  }
  if (name.ends_with('-')) name.pop_back();
  return name.empty() ? "untitled" : name;
}

}  // namespace rotor
