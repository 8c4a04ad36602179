// A line on the terminal that shows that long work goes on.
#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "text/status_line.h"

namespace pagescope::cli {

// While one lives, and standard error is a terminal, work that takes over a second is shown there.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  // Erases the line for good, so that other text can be printed.
  static void end();

 private:
  void draw_until_ended();

  std::optional<StatusLine> line_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool has_ended_ = false;
  std::thread drawer_;
};

}  // namespace pagescope::cli
