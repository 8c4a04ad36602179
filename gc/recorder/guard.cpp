#include "recorder/guard.h"

#include <unistd.h>

#include <array>
#include <cstdio>

#include "base/descriptor.h"

namespace pagescope::gc {

void say(std::string_view message) noexcept {
  std::array<char, 2048> line;  // on the stack: the trouble may be a lack of memory
  const int length = static_cast<int>(std::min(message.size(), line.size() - 16));
  const int size = snprintf(line.data(), line.size(), "pagescope: %.*s\n", length, message.data());
  write_all(STDERR_FILENO, {line.data(), static_cast<size_t>(size)});
}

void say_profiling_is_off(const char* reason) noexcept {
  guarded([&] { say(std::string(reason) + " (profiling is off)"); }, say);
}

}  // namespace pagescope::gc
