#include "recorder/guard.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdio>

#include "base/descriptor.h"

namespace pagescope::gc {

namespace {

// The hash of the reason that profiling went off. Work that was still under way may fail for the
// same reason, and say() does not repeat it.
std::atomic<size_t> reason_for_off = 0;

size_t hash_of(std::string_view text) { return std::hash<std::string_view>()(text); }

}  // namespace

void say(std::string_view message) noexcept {
  if (hash_of(message) == reason_for_off) return;
  std::array<char, 2048> line;  // on the stack: the trouble may be a lack of memory
  const int length = static_cast<int>(std::min(message.size(), line.size() - 16));
  const int size = snprintf(line.data(), line.size(), "pagescope: %.*s\n", length, message.data());
  write_all(STDERR_FILENO, {line.data(), static_cast<size_t>(size)});
}

void say_profiling_is_off(const char* reason) noexcept {
  std::array<char, 2000> message;
  snprintf(message.data(), message.size(), "%.1900s (profiling is off)", reason);
  reason_for_off = hash_of(reason);
  say(message.data());
}

}  // namespace pagescope::gc
