#include "support/worker_process.hpp"

#include <unistd.h>

#include <cstring>

#include "support/stopwatch.hpp"

namespace rotor {
namespace {

using Bytes = std::vector<std::uint8_t>;
using Status = WorkerProcess::Status;

// A message is its size and then its CBOR.
Bytes encode(const Message& message) {
  Bytes bytes(sizeof(std::uint32_t));
  Message::to_cbor(message, bytes);
  const std::uint32_t size = bytes.size() - sizeof size;
  std::memcpy(bytes.data(), &size, sizeof size);
  return bytes;
}

WorkerProcess::Reply receive(const std::function<Status(std::span<std::uint8_t>)>& read) {
  constexpr std::uint32_t max_message_bytes = 256 << 20;
  std::uint32_t size = 0;
  if (const Status status = read({reinterpret_cast<std::uint8_t*>(&size), sizeof size}); status != Status::done)
    return {status};
  if (size > max_message_bytes) return {Status::closed};
  Bytes bytes(size);
  if (const Status status = read(bytes); status != Status::done) return {status};
  Message message = Message::from_cbor(bytes, true, false);
  if (message.is_discarded()) return {Status::closed};
  return {Status::done, std::move(message)};
}

Message reply_to(const Message& request, const std::function<Message(const Message&)>& answer) {
  // Beyond any deadline. It ends a worker that hangs after its parent has gone.
  constexpr unsigned max_request_seconds = 300;
  alarm(max_request_seconds);
  Message reply;
  try {
    reply["result"] = answer(request);
  } catch (const std::exception& error) {
    reply = {{"error", error.what()}};
  }
  alarm(0);
  return reply;
}

}  // namespace

std::string& worker_program() {
  static std::string program = "/proc/self/exe";
  return program;
}

WorkerProcess::Reply WorkerProcess::ask(const Message& request, double deadline_seconds, const std::stop_token& stop) {
  if (broken_) process_ = ChildProcess(command_);
  const Stopwatch waited;
  const auto keep_waiting = [&] { return waited.seconds() < deadline_seconds && !stop.stop_requested(); };
  const Status sent = process_.write(encode(request), keep_waiting);
  Reply reply =
      sent == Status::done ? receive([&](auto bytes) { return process_.read(bytes, keep_waiting); }) : Reply{sent};
  broken_ = reply.status != Status::done;
  if (broken_) process_.kill();
  return reply;
}

void answer_messages(const std::function<Message(const Message&)>& answer) {
  // Whatever a library or a kernel prints must not get among the replies.
  const std::unique_ptr<FILE, int (*)(FILE*)> replies(fdopen(dup(STDOUT_FILENO), "w"), std::fclose);
  if (!replies || std::freopen("/dev/null", "w", stdout) == nullptr) return;
  const auto read = [](std::span<std::uint8_t> bytes) {
    return std::fread(bytes.data(), 1, bytes.size(), stdin) == bytes.size() ? Status::done : Status::closed;
  };
  for (auto request = receive(read); request.status == Status::done; request = receive(read)) {
    const Bytes reply = encode(reply_to(request.message, answer));
    std::fwrite(reply.data(), 1, reply.size(), replies.get());
    std::fflush(replies.get());
  }
}

}  // namespace rotor
