#pragma once

#include <string>
#include <vector>

namespace rotor::app::ui {

void report_field_error(const std::string& label, const std::string& cause);
// Why fields have refused what was typed into them since the last call. The shell shows these as notices.
std::vector<std::string> take_field_errors();

}  // namespace rotor::app::ui
