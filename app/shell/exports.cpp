#include "app/shell/exports.hpp"

#include "support/files.hpp"

namespace rotor::app {
namespace fs = std::filesystem;

Exports::Exports(const Settings& settings, Notices& notices)
    : settings_(settings), notices_(notices), thread_([this](const std::stop_token& stop) { work(stop); }) {}

void Exports::save(const std::string& name, std::function<std::string()> encode) {
  save_in(settings_.export_folder, name, std::move(encode));
}

void Exports::save_in(const fs::path& folder, const std::string& name, std::function<std::string()> encode) {
  run_in(folder, [this, name, encode = std::move(encode)](const fs::path& existing) {
    notices_.info("Saved " + write_new_file(existing / name, encode()).string());
  });
}

void Exports::save_png(const std::string& name, render::Image image, render::ImageNotes notes) {
  save(name + ".png", [image = std::move(image), notes = std::move(notes)] { return encode_png(image, notes); });
}

void Exports::run_in(const fs::path& folder, Job job) {
  const std::scoped_lock lock(mutex_);
  jobs_.emplace_back([job = std::move(job), folder] {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw std::runtime_error("cannot create " + folder.string() + ": " + error.message());
    job(fs::absolute(folder));
  });
  queued_.notify_one();
}

int Exports::unfinished() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<int>(jobs_.size());
}

void Exports::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (queued_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
    std::function<void()> job = std::move(jobs_.front());
    lock.unlock();
    try {
      job();
    } catch (const std::exception& error) {
      notices_.error(error.what());
    }
    job = nullptr;
    lock.lock();
    jobs_.pop_front();
  }
}

}  // namespace rotor::app
