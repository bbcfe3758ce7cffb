#include "sim/membrane/source.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/text.hpp"

namespace rotor::membrane {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

}  // namespace

Source::Source(std::string name, std::string_view text, std::stop_token stop)
    : name_(std::move(name)), text_(text), stop_(std::move(stop)) {
  text_ = without_bom(text_);
  if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF")) {
    refuse("{} is saved as UTF-16; save it as UTF-8", name_);
  }
}

std::size_t Source::blank_at(std::size_t offset) const {
  const std::string_view rest = text_.substr(offset);
  if (rest.starts_with("\xC2\xA0")) return 2;
  return !rest.empty() && std::string_view(" \t\r\n\f\v\x1A").find(rest[0]) != std::string_view::npos ? 1 : 0;
}

std::size_t Source::start_of_line(std::size_t offset) const { return text_.substr(0, offset).find_last_of("\r\n") + 1; }

std::size_t Source::end_of_line(std::size_t offset) const {
  return std::min(text_.size(), text_.find_first_of("\r\n", offset));
}

std::string Source::place(std::size_t offset) const {
  std::size_t line = 1;
  for (std::size_t i = 0; i < offset; ++i)
    line += text_[i] == '\n' || (text_[i] == '\r' && text_.substr(i, 2) != "\r\n");
  const std::string_view before = text_.substr(0, offset).substr(start_of_line(offset));
  return fmt::format("{}:{}:{}", name_, line, 1 + before.size() - std::ranges::count_if(before, continues_character));
}

void Source::refuse_at(std::size_t offset, std::string_view message) const {
  constexpr std::size_t context = 60;
  const std::size_t first = std::max(start_of_line(offset), offset - std::min(offset, context));
  const std::string before = printable(text_.substr(first, offset - first), context);
  const std::string after = printable(text_.substr(offset, end_of_line(offset) - offset), context);
  refuse("{}: {}\n  {}{}\n  {}^", place(offset), message, before, after, std::string(before.size(), ' '));
}

std::string printable(std::string_view text, std::size_t max_length) {
  std::string shown;
  for (const char byte : text.substr(0, max_length)) {
    if (continues_character(byte)) continue;
    shown += byte == '\t' ? ' ' : byte >= ' ' && byte <= '~' ? byte : '?';
  }
  return text.size() > max_length ? shown + "..." : shown;
}

}  // namespace rotor::membrane
