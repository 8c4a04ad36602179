#include "text/status_line.h"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <utility>

namespace pagescope {
namespace {

constexpr const char* kEraseLine = "\r\033[K";

std::mutex mutex;
StatusLine* innermost = nullptr;

}  // namespace

StatusLine::StatusLine() {
  const std::lock_guard lock(mutex);
  outer_ = std::exchange(innermost, this);
}

StatusLine::~StatusLine() {
  const std::lock_guard lock(mutex);
  innermost = outer_;
  if (has_shown_) std::fputs(kEraseLine, stderr);
}

bool StatusLine::is_possible() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) && !(terminal && std::string_view(terminal) == "dumb");
}

void StatusLine::show(const std::string& text) {
  const std::lock_guard lock(mutex);
  if (innermost != this) return;
  has_shown_ = true;
  std::fprintf(stderr, "%spagescope: %s", kEraseLine, text.c_str());
}

}  // namespace pagescope
