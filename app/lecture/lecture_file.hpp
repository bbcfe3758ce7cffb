#pragma once

#include <span>

#include "app/lecture/controls.hpp"

namespace rotor::app::lecture {

inline constexpr std::size_t max_lecture_bytes = 1'000'000, max_cues = 500, max_caption_bytes = 400;

struct Cue {
  std::size_t panel = 0;
  std::string caption;
  std::filesystem::path file;  // to open
  std::map<std::string, Value> values;
  std::optional<double> at, until;
  bool plays = false;
  // These follow from the rest.
  bool starts_run = false, changes_run = false;

  bool operator==(const Cue&) const = default;
};

struct LectureFile {
  std::string title;
  std::vector<Cue> cues;  // those for this computer, with its GPU or without one
};

// Scenarios have the same extension.
bool is_lecture_file(const std::filesystem::path& file);
// Throws InputError as "origin:line:column: what is wrong". The files of its cues are sought in the folder.
LectureFile parse_lecture(std::string_view text, const std::string& origin, const std::filesystem::path& folder,
                          std::span<const CuedPanel> panels);

std::string empty_lecture(const std::string& title);
std::string cue_to_toml(const Cue& cue, const CuedPanel& panel);

struct BuiltInLecture {
  std::string name, title;
  std::string_view text;
};
// In the order of a course.
const std::vector<BuiltInLecture>& built_in_lectures();

}  // namespace rotor::app::lecture
