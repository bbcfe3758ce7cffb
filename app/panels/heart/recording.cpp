#include "app/panels/heart/recording.hpp"

#include <fmt/format.h>

#include <atomic>
#include <optional>

#include "render/video.hpp"

namespace rotor::app::heart {
namespace fs = std::filesystem;

struct Recording::Writer {
  Kind kind;
  std::string name;
  fs::path sequence_folder;
  std::optional<render::Video> video;
  std::atomic<int> written = 0;

  void write(const fs::path& folder, const render::Image& frame, const render::ImageNotes& notes) {
    if (kind == Kind::pngs) {
      if (written == 0) sequence_folder = create_new_folder(folder / name);
      write_new_file(sequence_folder / fmt::format("{:05}.png", written.load()), encode_png(frame, notes));
    } else {
      if (written == 0)
        video.emplace(folder / (name + (kind == Kind::gif ? ".gif" : ".mp4")), frame.width, frame.height,
                      comment_from(notes));
      video->add(frame);
    }
    ++written;
  }

  static std::string comment_from(const render::ImageNotes& notes) {
    std::string comment;
    for (const auto& [key, text] : notes) {
      if (key != "Scenario") comment += fmt::format("{}: {}\n", key, text);
    }
    return comment;
  }
};

Recording::Recording(Kind kind, std::string name, int side, Services& services)
    : writer_(std::make_shared<Writer>()), services_(services), side_(side) {
  writer_->kind = kind;
  writer_->name = std::move(name);
}

Recording::~Recording() {
  services_.exports.run([writer = writer_, frames = frames_, &services = services_](const fs::path&) {
    if (writer->written == 0 || (writer->written != frames && writer->video)) return;
    const fs::path place = writer->video ? writer->video->finish() : writer->sequence_folder;
    if (writer->video) services.exports.announce(place);
    services.notices.info(fmt::format("Saved {} frames in {}", writer->written.load(), place.string()));
  });
}

// Each frame must follow the one before. If that failed, even before it reached the writer, the recording ends.
void Recording::add(render::Image frame, render::ImageNotes notes) {
  services_.exports.run([writer = writer_, number = frames_++, frame = std::move(frame),
                         notes = std::move(notes)](const fs::path& folder) {
    if (writer->written == number) writer->write(folder, frame, notes);
  });
}

bool Recording::failed() const { return services_.exports.unfinished() == 0 && writer_->written != frames_; }

}  // namespace rotor::app::heart
