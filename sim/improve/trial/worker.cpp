#include "sim/improve/trial/worker.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <span>
#include <system_error>

#include "support/stopwatch.hpp"

namespace rotor::improve {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Fate = Worker::Fate;
using Patience = std::function<bool()>;

constexpr std::uint32_t max_message_bytes = 256 << 20;

// Sends (POLLOUT) or receives (POLLIN) all of the bytes.
Fate transfer(int socket, short direction, std::span<std::uint8_t> bytes, const Patience& keep_waiting) {
  while (!bytes.empty()) {
    pollfd watched{socket, direction, 0};
    if (poll(&watched, 1, keep_waiting ? 20 : -1) <= 0) {
      if (keep_waiting && !keep_waiting()) return Fate::timed_out;
      continue;
    }
    const ssize_t moved = direction == POLLOUT ? send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT)
                                               : recv(socket, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (moved < 0 && errno == EAGAIN) continue;
    if (moved <= 0) return Fate::crashed;
    bytes = bytes.subspan(moved);
  }
  return Fate::answered;
}

std::span<std::uint8_t> bytes_of(std::uint32_t& size) { return {reinterpret_cast<std::uint8_t*>(&size), sizeof size}; }

// A message is its size and then its CBOR.
Fate send_message(int socket, const Message& message, const Patience& keep_waiting) {
  Bytes bytes = Message::to_cbor(message);
  auto size = static_cast<std::uint32_t>(bytes.size());
  const Fate fate = transfer(socket, POLLOUT, bytes_of(size), keep_waiting);
  return fate != Fate::answered ? fate : transfer(socket, POLLOUT, bytes, keep_waiting);
}

Worker::Reply receive_message(int socket, const Patience& keep_waiting) {
  std::uint32_t size = 0;
  if (const Fate fate = transfer(socket, POLLIN, bytes_of(size), keep_waiting); fate != Fate::answered) return {fate};
  if (size > max_message_bytes) return {Fate::crashed};
  Bytes bytes(size);
  if (const Fate fate = transfer(socket, POLLIN, bytes, keep_waiting); fate != Fate::answered) return {fate};
  Message message = Message::from_cbor(bytes, true, false);
  if (message.is_discarded()) return {Fate::crashed};
  return {Fate::answered, std::move(message)};
}

}  // namespace

Worker::Worker(std::vector<std::string> command) : command_(std::move(command)) { start(); }

void Worker::start() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot start a worker");
  }
  std::vector<char*> arguments;
  arguments.reserve(command_.size() + 1);
  for (std::string& argument : command_) arguments.push_back(argument.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  pid_t started = 0;
  const int error = posix_spawnp(&started, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start the worker " + command_[0]);
  }
  process_ = started;
  socket_ = ends[0];
  broken_ = false;
}

void Worker::end() {
  broken_ = true;
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  close(socket_);
  waitpid(std::exchange(process_, 0), nullptr, 0);
}

void Worker::restart() {
  end();
  start();
}

Worker::Reply Worker::ask(const Message& request, double deadline_seconds, const std::stop_token& stop) {
  if (broken_) restart();
  const Stopwatch waited;
  const Patience keep_waiting = [&] { return waited.seconds() < deadline_seconds && !stop.stop_requested(); };
  const Fate sent = send_message(socket_, request, keep_waiting);
  Reply reply = sent == Fate::answered ? receive_message(socket_, keep_waiting) : Reply{sent};
  if (reply.fate != Fate::answered) {
    kill(process_, SIGKILL);
    broken_ = true;
  }
  return reply;
}

std::optional<Message> receive_request(int socket) {
  Worker::Reply received = receive_message(socket, nullptr);
  if (received.fate != Fate::answered) return std::nullopt;
  return std::optional<Message>(std::in_place, std::move(received.message));
}

void send_reply(int socket, const Message& reply) { send_message(socket, reply, nullptr); }

}  // namespace rotor::improve
