#pragma once

#include <string>
#include <vector>

namespace rotor::app::serve {

struct QrCode {
  int side = 0;            // 0 if libqrencode is not installed
  std::vector<bool> dark;  // row by row
};

QrCode qr_code_of(const std::string& text);

}  // namespace rotor::app::serve
