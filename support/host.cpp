#include "support/host.hpp"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <string_view>

namespace rotor {
namespace {

std::string proc_value(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return line.substr(std::min(line.size(), line.find(':') + 2));
  }
  return {};
}

}  // namespace

std::size_t available_host_memory() {
  const std::size_t available = std::stoull(proc_value("/proc/meminfo", "MemAvailable")) * 1024;
  std::size_t container_limit = 0;
  std::ifstream("/sys/fs/cgroup/memory.max") >> container_limit;
  return container_limit == 0 ? available : std::min(available, container_limit);
}

int available_threads() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

std::string processor_name() {
  const std::string name = proc_value("/proc/cpuinfo", "model name");
  return name.empty() ? "CPU" : name;
}

std::filesystem::path folder_from(const char* variable, const std::filesystem::path& otherwise) {
  const char* const value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

}  // namespace rotor
