// A line on the terminal that is rewritten while work goes on, and erased when it ends.
#pragma once

#include <string>

namespace pagescope {

// They may nest. Then only the innermost shows, since it knows the most about the work.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine();

  // Whether standard error is a terminal that can erase a line.
  static bool is_possible();

  // Safe from any thread.
  void show(const std::string& text);

 private:
  StatusLine* outer_;
  bool has_shown_ = false;
};

}  // namespace pagescope
