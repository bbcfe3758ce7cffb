#include "sim/improve/evaluation/gpu_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

namespace rotor::improve {

GpuLock::GpuLock(const std::filesystem::path& folder, Control& control)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
  // A folder that cannot be locked at all holds nobody up.
  while (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK && !control.stop_token().stop_requested()) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

GpuLock::~GpuLock() { close(descriptor_); }

}  // namespace rotor::improve
