#include "cli/progress.h"

#include <fmt/core.h>

#include <chrono>

#include "capture/chunk_file.h"
#include "text/units.h"

namespace pagescope::cli {
namespace {

Progress* shown = nullptr;

}  // namespace

Progress::Progress() {
  if (!StatusLine::is_possible()) return;
  line_.emplace();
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
  shown->line_.reset();
  shown = nullptr;
}

void Progress::draw_until_ended() {
  std::unique_lock lock(mutex_);
  int seconds = 0;
  while (!wake_.wait_for(lock, std::chrono::seconds(1), [this] { return has_ended_; }))
    line_->show(fmt::format("working for {} s, {} of records read", ++seconds,
                            format_bytes(ChunkFile::bytes_decoded())));
}

}  // namespace pagescope::cli
