#pragma once

#include <cstddef>
#include <exception>
#include <stop_token>
#include <string>
#include <string_view>

namespace rotor::membrane {

struct Cancelled : std::exception {};

// A text being read, which can point at a place in itself.
class Source {
 public:
  Source(std::string name, std::string_view text, std::stop_token stop = {});

  // Long work on the text calls this often.
  void throw_if_cancelled() const {
    if (stop_.stop_requested()) throw Cancelled();
  }
  const std::string& name() const { return name_; }
  std::string_view text() const { return text_; }
  // "name:line:column"
  std::string place(std::size_t offset) const;
  // Throws InputError with the place, the message, the line and a caret.
  [[noreturn]] void refuse_at(std::size_t offset, std::string_view message) const;

  // The length of the blank at `offset`, or 0. No-break spaces come with text copied from papers.
  std::size_t blank_at(std::size_t offset) const;
  std::size_t end_of_line(std::size_t offset) const;

 private:
  std::size_t start_of_line(std::size_t offset) const;

  std::string name_;
  std::string_view text_;
  std::stop_token stop_;
};

// Text from a file, safe to put in a message: short, and with '?' for each character outside printable ASCII.
std::string printable(std::string_view text, std::size_t max_length = 40);

}  // namespace rotor::membrane
