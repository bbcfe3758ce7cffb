#pragma once

#include <sys/types.h>

#include <nlohmann/json.hpp>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace rotor::improve {

using Message = nlohmann::json;

// Another process that answers messages on its standard input, a socket. If it dies or stays silent, it is replaced.
class Worker {
 public:
  enum class Fate { answered, crashed, timed_out };
  struct Reply {
    Fate fate;
    Message message;
  };

  explicit Worker(std::vector<std::string> command);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { end(); }

  // A stop counts as the deadline. After any fate but an answer the process is killed, and the next call starts one.
  Reply ask(const Message& request, double deadline_seconds, const std::stop_token& stop = {});
  // Replaces the process now, so that the new one is ready by the time it is asked.
  void restart();
  pid_t process() const { return process_; }

 private:
  void start();
  void end();

  std::vector<std::string> command_;
  pid_t process_ = 0;
  int socket_ = -1;
  bool broken_ = false;
};

// The worker's side. Gives nothing once the other end has closed.
std::optional<Message> receive_request(int socket);
void send_reply(int socket, const Message& reply);

}  // namespace rotor::improve
