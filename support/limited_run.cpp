#include "support/limited_run.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "support/stopwatch.hpp"

namespace rotor {
namespace {

// In a process group of its own, which ChildProcess cannot give it, so that all that it starts can be ended with it.
pid_t spawn(std::vector<std::string> command, int output) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  const int error = posix_spawnp(&process, arguments[0], &files, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  errno = error;
  return error == 0 ? process : -1;
}

}  // namespace

RunOutcome run_limited(const std::vector<std::string>& command, const std::filesystem::path& folder,
                       const RunLimits& limits) {
  // timeout ends the group even if Rotor has gone by then.
  std::vector<std::string> wrapped{"timeout",
                                   "--signal=KILL",
                                   fmt::format("{}", limits.seconds + 1),
                                   "env",
                                   "--chdir=" + folder.string(),
                                   "TMPDIR=" + folder.string(),
                                   "prlimit",
                                   "--core=0"};
  if (limits.memory_bytes != 0) wrapped.push_back(fmt::format("--as={}", limits.memory_bytes));
  wrapped.emplace_back("--");
  wrapped.insert(wrapped.end(), command.begin(), command.end());

  std::array<int, 2> ends{-1, -1};
  const pid_t process = pipe2(ends.data(), O_CLOEXEC) == 0 ? spawn(wrapped, ends[1]) : -1;
  const int error = errno;
  close(ends[1]);
  RunOutcome outcome;
  std::array<char, 4096> chunk{};
  // timeout holds the pipe open for as long as the program runs.
  for (const Stopwatch clock; process > 0;) {
    outcome.timed_out = clock.seconds() > limits.seconds || limits.stop.stop_requested();
    if (outcome.timed_out) break;
    if (pollfd output{ends[0], POLLIN}; poll(&output, 1, 20) <= 0) continue;
    const ssize_t count = read(ends[0], chunk.data(), chunk.size());
    if (count <= 0) break;
    outcome.output.append(chunk.data(), count);
    if (outcome.output.size() > limits.output_bytes)
      outcome.output.erase(limits.output_bytes / 2, outcome.output.size() - limits.output_bytes);
  }
  close(ends[0]);
  if (process < 0) throw std::system_error(error, std::generic_category(), "cannot start " + command.front());
  if (outcome.timed_out) kill(-process, SIGKILL);
  int status = 0;
  waitpid(process, &status, 0);
  constexpr int first_signal_status = 128;
  outcome.status = WIFSIGNALED(status) ? first_signal_status + WTERMSIG(status) : WEXITSTATUS(status);
  return outcome;
}

}  // namespace rotor
