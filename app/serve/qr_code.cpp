#include "app/serve/qr_code.hpp"

#include <span>

#include "support/shared_library.hpp"

namespace rotor::app::serve {

// conda-forge has no encoder to link, and most systems have this one.
QrCode qr_code_of(const std::string& text) {
  struct Symbol {
    int version, side;
    unsigned char* modules;  // dark where the lowest bit is set
  };
  static const SharedLibrary library("libqrencode.so.4");
  if (library.handle == nullptr) return {};
  constexpr int smallest_version = 0, medium_correction = 1;
  Symbol* const symbol = library.find<Symbol*(const char*, int, int)>("QRcode_encodeString8bit")(
      text.c_str(), smallest_version, medium_correction);
  if (symbol == nullptr) return {};
  QrCode code{symbol->side};
  for (const unsigned char bits : std::span(symbol->modules, static_cast<std::size_t>(symbol->side) * symbol->side))
    code.dark.push_back((bits & 1U) != 0);
  library.find<void(Symbol*)>("QRcode_free")(symbol);
  return code;
}

}  // namespace rotor::app::serve
