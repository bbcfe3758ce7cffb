#include "app/shell/exports.hpp"

#include "support/files.hpp"
#include "support/home_folder.hpp"

namespace rotor::app {
namespace fs = std::filesystem;

void Exports::save(const std::string& name, std::function<std::string()> encode) {
  save_in(settings_.export_folder, name, std::move(encode));
}

void Exports::save_in(const fs::path& folder, const std::string& name, std::function<std::string()> encode) {
  run_in(folder, [this, name, encode = std::move(encode)](const fs::path& existing) {
    const fs::path file = write_new_file(existing / name, encode());
    announce(file);
    notices_.info("Saved " + file.string());
  });
}

void Exports::save_png(const std::string& name, render::Image image, render::ImageNotes notes) {
  save(name + ".png", [image = std::move(image), notes = std::move(notes)] { return encode_png(image, notes); });
}

void Exports::run_in(const fs::path& folder, Job job) {
  worker_.post([job = std::move(job), place = expand_home(folder)](const std::stop_token&) {
    std::error_code error;
    fs::create_directories(place, error);
    if (error) throw std::runtime_error("cannot create " + place.string() + ": " + error.message());
    job(fs::absolute(place));
  });
}

}  // namespace rotor::app
