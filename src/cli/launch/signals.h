// Makes signals reach a child as they would if pagescope were not in between.
#pragma once

#include <sys/types.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace pagescope::cli {

// A signal does not say whether it was sent to us or to our whole process group, as Ctrl-C is. So
// an idle process in the group keeps its signals pending, and we ask whether it has that one too.
class GroupWitness {
 public:
  GroupWitness();
  GroupWitness(const GroupWitness&) = delete;
  GroupWitness& operator=(const GroupWitness&) = delete;
  ~GroupWitness() { dismiss(); }

  // False if it cannot tell.
  bool also_received(int signal);

 private:
  void dismiss();

  pid_t pid_ = 0;
  int socket_ = -1;
};

// libuv resets a child's signals to their defaults, which would undo `nohup`. If we were started
// with any ignored, the command goes through a helper that ignores them again.
class Launch {
 public:
  explicit Launch(const std::vector<std::string>& command);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  const std::string& file() const { return file_; }
  // From the 0th.
  const std::vector<std::string>& arguments() const { return arguments_; }
  // Once the child has ended: the errno with which the helper failed to start the command, or 0.
  int failure() const;

 private:
  std::string file_;
  std::vector<std::string> arguments_;
  std::array<int, 2> failure_pipe_{-1, -1};
};

// Both helpers are this executable under another name. Nothing if this process is neither.
std::optional<int> serve_as_signal_helper(int argc, char** argv);

[[noreturn]] void die_by(int signal);

}  // namespace pagescope::cli
