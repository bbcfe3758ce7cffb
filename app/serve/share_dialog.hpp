#pragma once

#include <memory>

#include "app/serve/qr_code.hpp"
#include "app/serve/sharing.hpp"

namespace rotor::app::serve {

// Shows the class its address, and lets a desktop's window start and stop sharing itself.
class ShareDialog {
 public:
  void show() { opening_ = true; }
  void draw(std::unique_ptr<Sharing>& sharing, Window& window, Notices& notices);

 private:
  void draw_address(const Sharing& sharing);

  bool opening_ = false;
  std::string coded_address_;
  QrCode code_;
};

}  // namespace rotor::app::serve
