#include "app/panels/heart/user/users_file.hpp"

#include "app/panels/heart/heart.hpp"
#include "sim/cardiac/files/scenario_file.hpp"
#include "sim/check/gpu/gpu_timer.hpp"
#include "sim/check/live/user_kernels.hpp"
#include "sim/check/report/summaries.hpp"
#include "sim/check/run/emulation.hpp"
#include "sim/gpu/device.hpp"
#include "support/host.hpp"

namespace rotor::app::heart {
namespace {
using namespace check;

// The first with a fault, since that is what there is to see, or else the last.
int most_interesting(const FileResults& file) {
  const auto faulty =
      std::ranges::find_if(file.results, [](const Result& result) { return can_drive(result) && !result.right(); });
  const auto last = std::ranges::find_if(file.results.rbegin(), file.results.rend(), can_drive);
  return static_cast<int>(faulty != file.results.end() ? faulty - file.results.begin()
                                                       : std::max<std::ptrdiff_t>(file.results.rend() - last - 1, 0));
}

}  // namespace

bool UsersFile::Checked::can_drive() const { return std::ranges::any_of(file.results, check::can_drive); }

void UsersFile::open(SourceFile source, const FilePanel::Loading& loading) {
  if (const std::string reason = compiler_unavailable_reason(); !reason.empty())
    refuse("cannot check {}: {}", source.name(), reason);
  opening_ = true;
  check([source = std::move(source)] { return source; }, loading);
}

void UsersFile::check(std::function<SourceFile()> read, const FilePanel::Loading& loading) {
  worker_.cancel();
  worker_.post([this, read = std::move(read), loading](const std::stop_token& superseded) {
    std::stop_source stop;
    const auto request_stop = [&] { stop.request_stop(); };
    const std::stop_callback on_newer(superseded, request_stop);
    const std::stop_callback on_cancel(loading ? *loading : std::stop_token(), request_stop);
    try {
      Checked checked{read()};
      checked.file = check_source(checked.source, {}, available_threads(), stop.get_token());
      if (gpu::device().available()) GpuTimer(stop.get_token()).time(checked.file);
      if (checked.can_drive()) register_versions(checked.file);
      finished_.exchange(std::make_shared<const Checked>(std::move(checked)));
    } catch (const Stopped&) {
      return;
    }
  });
}

bool UsersFile::poll() {
  if (!busy() && watcher_.changed()) {
    opening_ = false;
    check([path = watched_.front()] { return read_source(path); }, nullptr);
  }
  return busy();
}

void UsersFile::choose(Heart& heart, int result) {
  chosen_ = result;
  const Result& version = latest_->file.results.at(result);
  heart.services.users_version = {latest_, &version};
  if (latest_ != running_ || !can_drive(version)) return;
  heart.client.change_setup(
      [checked = running_, result](cardiac::Setup& setup) { setup = setup_for(checked->file, result, setup); });
}

void UsersFile::take(Heart& heart, std::shared_ptr<const Checked> checked) {
  const std::vector<Result>& results = checked->file.results;
  const bool had_faults_to_mend = latest_ != running_;
  const std::vector<std::string> entry =
      opening_ || !running_
          ? std::vector<std::string>()
          : running_->file.results[had_faults_to_mend ? most_interesting(running_->file) : chosen_].entry;
  latest_ = std::move(checked);

  std::vector<std::filesystem::path> files;
  if (latest_->source.path.is_absolute()) files = {latest_->source.path};
  const auto compiled = std::ranges::find_if(results, [](const Result& result) { return result.version.has_value(); });
  if (compiled != results.end() && !files.empty())
    std::ranges::transform(compiled->version->program->compilation.headers, std::back_inserter(files),
                           &SourceFile::path);
  // A file that does not compile does not tell its headers, and one of them may be what is mended next.
  if (opening_ || (compiled != results.end() && files != watched_)) watcher_ = FileWatcher(watched_ = files);

  if (!latest_->can_drive()) {
    choose(heart, 0);
    if (opening_) return;
    const Finding& first = results[0].findings.at(0);
    return heart.services.notices.error(
        fmt::format("The wave goes on as it was. {} {}", heading_of(first), first.message));
  }
  running_ = latest_;
  if (opening_) heart.load(cardiac::load_scenario("classic"));
  const auto same = std::ranges::find(results, entry, &Result::entry);
  const int next = same != results.end() && can_drive(*same) ? static_cast<int>(same - results.begin())
                                                             : most_interesting(latest_->file);
  if (opening_ || heart.main().kernel().is_a_users() || heart.view.shown_stage() == Stage::check)
    return choose(heart, next);
  heart.services.users_version = {latest_, &results[chosen_ = next]};
}

bool UsersFile::update(Heart& heart) {
  poll();
  if (std::shared_ptr<const Checked> checked = finished_.exchange(nullptr)) {
    take(heart, std::move(checked));
    return std::exchange(opening_, false);
  }
  // The kernel can be changed from elsewhere too.
  const std::string& kernel = heart.main().kernel().version();
  if (std::exchange(followed_kernel_, kernel) == kernel || !running_ || latest_ != running_) return false;
  for (int i = 0; i < std::ssize(running_->file.results); ++i) {
    if (table_name(i) == kernel) heart.services.users_version = {running_, &running_->file.results[chosen_ = i]};
  }
  return false;
}

}  // namespace rotor::app::heart
