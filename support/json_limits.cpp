#include "support/json_limits.hpp"

#include <nlohmann/json.hpp>
#include <vector>

#include "support/error.hpp"

namespace rotor {
namespace {

class Counter final : public nlohmann::json::json_sax_t {
 public:
  explicit Counter(const JsonLimits& limits) : limits_(limits) {}

  bool null() override { return count_value(); }
  bool boolean(bool /*value*/) override { return count_value(); }
  bool number_integer(number_integer_t /*value*/) override { return count_value(); }
  bool number_unsigned(number_unsigned_t /*value*/) override { return count_value(); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return count_value(); }
  bool string(string_t& /*value*/) override { return count_value(); }
  bool binary(binary_t& /*value*/) override { return count_value(); }
  bool key(string_t& /*name*/) override { return true; }
  bool start_object(std::size_t /*size*/) override { return open({"an object", limits_.object_entries}); }
  bool start_array(std::size_t /*size*/) override { return open({"a list", limits_.list_entries}); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                   const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  struct Container {
    const char* kind;
    int max_entries;
    int entries = 0;
  };

  bool count_value() {
    if (open_.empty()) return true;
    if (std::ssize(open_) > limits_.nesting) refuse("it is nested more than {} deep", limits_.nesting);
    Container& parent = open_.back();
    if (++parent.entries > parent.max_entries) refuse("{} has more than {} entries", parent.kind, parent.max_entries);
    return true;
  }

  bool open(Container container) {
    count_value();
    if (++containers_ > limits_.containers) refuse("it has more than {} lists and objects", limits_.containers);
    open_.push_back(container);
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  const JsonLimits& limits_;
  std::vector<Container> open_;
  int containers_ = 0;
};

}  // namespace

void JsonLimits::check(std::string_view text) const {
  Counter counter(*this);
  nlohmann::json::sax_parse(text, &counter);
}

}  // namespace rotor
