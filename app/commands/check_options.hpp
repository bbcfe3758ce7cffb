#pragma once

#include "app/commands/commands.hpp"
#include "sim/check/options.hpp"

namespace rotor::app {

// The flags that override the guesses about a user's file.
void add_guess_options(CLI::App& command, check::Options& options, const std::string& group);
// Checks a file and puts its versions in the table of kernels. Gives the setup with its last one, on the GPU only if
// that has passed and `emulate` is false. Says on standard error what is wrong with it.
cardiac::Setup with_users_kernel(const cardiac::Setup& setup, const std::string& file, const check::Options& options,
                                 bool emulate, const Console& console);
// Throws InputError, saying how to get one.
void require_compiler();

}  // namespace rotor::app
