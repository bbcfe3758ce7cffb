#include "support/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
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

// Where a chain of links ends, even at nothing. It is empty if that is an open file, as behind /dev/stdout.
fs::path follow_links(fs::path path) {
  std::error_code ignored;
  for (int hops = 0; fs::is_symlink(path, ignored); ++hops) {
    if (hops == 40) refuse("cannot write {}: its symbolic links go round in a circle", path.string());
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path());
    if (folder.string().starts_with("/proc/")) return {};
    path = folder / fs::read_symlink(path);
  }
  return path;
}

}  // namespace

std::size_t check_readable(const fs::path& path, std::size_t max_bytes) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) refuse("cannot read {}: {}", path.string(), error.message());
  if (!fs::is_regular_file(status)) refuse("cannot read {}: it is not a file", path.string());
  const std::size_t size = fs::file_size(path);
  if (size > max_bytes) {
    const auto [found, limit] = format_bytes_apart(size, max_bytes);
    refuse("{} is too large: {}, and the limit is {}", path.string(), found, limit);
  }
  return size;
}

std::string read_file(const fs::path& path, std::size_t max_bytes) {
  const std::size_t size = check_readable(path, max_bytes);
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    refuse("cannot read {}: {}", path.string(), last_error());
  }
  return bytes;
}

DraftFile::DraftFile(fs::path destination, Existing existing)
    : destination_(std::move(destination)), existing_(existing), target_(destination_) {
  if (destination_.empty()) refuse("cannot write a file with an empty name");
  std::error_code ignored;
  const fs::file_status present = existing == Existing::replace ? fs::status(destination_, ignored) : fs::file_status();
  if (fs::is_directory(present) || !destination_.has_filename())
    refuse("cannot write {}: it is a folder, not a file", destination_.string());
  if (existing == Existing::replace) target_ = follow_links(destination_);
  if (target_.empty() || fs::is_other(present)) {
    // Opening a pipe waits for its reader, and closing it ends the reader's input, so that is left for the first bytes.
    if (access(destination_.c_str(), W_OK) != 0) fail();
    return;
  }
  // Random, since the nodes of a cluster share folders and process numbers.
  draft_.emplace(fs::absolute(target_).parent_path() /
                 fmt::format(".rotor-{}-{:x}.part", getpid(), std::random_device()()));
  descriptor_ = open(draft_->c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail();
  if (fs::exists(present)) fs::permissions(draft_->c_str(), present.permissions(), ignored);
}

DraftFile::~DraftFile() { close(descriptor_); }

fs::path DraftFile::draft_path() const { return fmt::format("/proc/{}/fd/{}", getpid(), descriptor_); }

void DraftFile::fail() const {
  throw std::runtime_error(fmt::format("cannot write {}: {}", destination_.string(), last_error()));
}

void DraftFile::append(std::string_view bytes) {
  if (descriptor_ < 0) descriptor_ = open(destination_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  if (descriptor_ < 0) fail();
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes.remove_prefix(written);
  }
}

fs::path DraftFile::publish() {
  if (!draft_) return destination_;
  if (fsync(descriptor_) != 0) fail();
  fs::path name = existing_ == Existing::keep ? claim_free_name() : target_;
  if (rename(draft_->c_str(), name.c_str()) != 0) fail();
  return name;
}

fs::path DraftFile::claim_free_name() const {
  for (int number = 1;; ++number) {
    // Claiming the name first works on every file system, memory sticks and network shares included.
    fs::path candidate = numbered(destination_, number);
    const int claim = open(candidate.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (claim < 0 && errno == EEXIST) continue;
    if (claim < 0) fail();
    close(claim);
    return candidate;
  }
}

void replace_file(const fs::path& path, std::string_view bytes) {
  DraftFile draft(path);
  draft.append(bytes);
  draft.publish();
}

fs::path write_new_file(const fs::path& wanted, std::string_view bytes) {
  DraftFile draft(wanted, DraftFile::Existing::keep);
  draft.append(bytes);
  return draft.publish();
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
  return extension == ".gz" ? lower_case_extension(path.stem()) + extension : extension;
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
