// Makes signals reach a child as they would if pagescope were not in between.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "base/descriptor.h"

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
  Descriptor socket_;
};

struct Launch {
  std::string file;
  std::vector<std::string> arguments;  // from the 0th
  Descriptor from_helper{}, to_us{};   // a pipe, if there is a helper

  // Once the child has ended: the errno with which the helper failed to start the command, or 0.
  int failure() const;
};

// libuv resets a child's signals to their defaults, which would undo `nohup`. If we were started
// with any ignored, the command goes through a helper that ignores them again.
Launch keeping_ignored_signals(const std::vector<std::string>& command);

// Both helpers are this executable under another name. Nothing if this process is neither.
std::optional<int> serve_as_signal_helper(int argc, char** argv);

[[noreturn]] void die_by(int signal);

}  // namespace pagescope::cli
