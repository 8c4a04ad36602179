// Running another program to its end.
#pragma once

#include <unistd.h>

#include <chrono>
#include <map>
#include <string>
#include <vector>

#include "base/error.h"

namespace pagescope::cli {

struct Command {
  std::vector<std::string> words;
  std::map<std::string, std::string> variables{};  // on top of our own environment
  int output = STDOUT_FILENO;
  int errors = STDERR_FILENO;
  std::chrono::seconds time_limit{0};  // 0 for none
};

struct Ending {
  int status = 0;
  int signal = 0;  // that killed it, or 0
  bool timed_out = false;
};

// As in "exited with status 3".
std::string describe(const Ending& ending);

class CannotStart : public Error {
 public:
  static constexpr int kNotExecutable = 126;
  static constexpr int kNotFound = 127;

  CannotStart(const std::string& program, int error_number);
  // What a shell would exit with.
  int status() const { return status_; }

 private:
  int status_;
};

// Forwards the signals that we receive meanwhile. Throws CannotStart.
Ending run_to_end(const Command& command);

}  // namespace pagescope::cli
