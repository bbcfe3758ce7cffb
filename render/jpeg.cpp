#include "render/jpeg.hpp"

#include <turbojpeg.h>

#include <stdexcept>

namespace rotor::render {

JpegEncoder::JpegEncoder() : handle_(tj3Init(TJINIT_COMPRESS), tj3Destroy) {}

std::string JpegEncoder::encode(const Image& image, PixelBox part, int quality) {
  tj3Set(handle_.get(), TJPARAM_QUALITY, quality);
  tj3Set(handle_.get(), TJPARAM_SUBSAMP, quality >= sharp_quality ? TJSAMP_444 : TJSAMP_420);
  unsigned char* bytes = nullptr;
  std::size_t size = 0;
  const int status = tj3Compress8(handle_.get(), image.at(part.left, part.top).data(), part.width,
                                  image.width * static_cast<int>(sizeof(Rgb)), part.height, TJPF_RGB, &bytes, &size);
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, tj3Free);
  if (status != 0) throw std::runtime_error(std::string("cannot encode a JPEG: ") + tj3GetErrorStr(handle_.get()));
  return {bytes, bytes + size};
}

}  // namespace rotor::render
