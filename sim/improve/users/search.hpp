#pragma once

#include "sim/improve/search.hpp"
#include "sim/improve/users/evaluator.hpp"

// A search on a version of a user's own, by line edits and the block's shape.
namespace rotor::improve {

inline constexpr int default_users_n = 1000, max_users_n = 2048;

// Throws InputError if it cannot be searched so. The shape is searched if the version takes any and none was given.
Subject subject_of(const UsersVersion& users, const Plan& plan, bool on_gpu);
Record search_users_kernel(const UsersVersion& users, Plan plan, bool on_gpu, Control& control,
                           const Observer& observe);

// These need a record of such a search.
std::string block_of(const Record& record, const Variant& variant);
// The whole file with the edits made, and a last line that names the block if that has changed.
std::string improved_source(const Record& record, const Variant& variant);

// "cardiacsim-improved.cu"
std::string improved_name(const std::filesystem::path& original);

}  // namespace rotor::improve
