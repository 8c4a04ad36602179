#include "cli/progress.h"

#include <unistd.h>

#include <chrono>
#include <cstdio>

#include "capture/chunk_file.h"
#include "process/environment.h"
#include "text/units.h"

namespace pagescope::cli {
namespace {

constexpr const char* kEraseLine = "\r\033[K";

Progress* shown = nullptr;

}  // namespace

Progress::Progress() {
  if (!isatty(STDERR_FILENO) || variable("TERM") == "dumb") return;
  drawer_ = std::thread([this] { draw_until_ended(); });
  shown = this;
}

Progress::~Progress() { end(); }

void Progress::end() {
  if (!shown) return;
  {
    const std::lock_guard lock(shown->mutex_);
    shown->has_ended_ = true;
  }
  shown->wake_.notify_one();
  shown->drawer_.join();
  shown = nullptr;
}

void Progress::draw_until_ended() {
  std::unique_lock lock(mutex_);
  int seconds = 0;
  while (!wake_.wait_for(lock, std::chrono::seconds(1), [this] { return has_ended_; }))
    std::fprintf(stderr, "%spagescope: working for %d s, %s of records read", kEraseLine, ++seconds,
                 format_bytes(ChunkFile::bytes_decoded()).c_str());
  if (seconds) std::fputs(kEraseLine, stderr);
}

}  // namespace pagescope::cli
