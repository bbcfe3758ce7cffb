#include "tests/helpers/helpers.hpp"

#include "support/error.hpp"
#include "support/files.hpp"

namespace rotor::test {
namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() : path_(create_new_folder(fs::temp_directory_path() / "rotor test")) {}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path ScratchFolder::write(const std::string& name, std::string_view bytes) const {
  replace_file(path_ / name, bytes);
  return path_ / name;
}

int ScratchFolder::count_entries() const {
  return static_cast<int>(std::distance(fs::directory_iterator(path_), fs::directory_iterator()));
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  ADD_FAILURE() << "nothing was refused";
  return {};
}

}  // namespace rotor::test
