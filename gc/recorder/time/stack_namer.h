// The thread that turns sampled stacks into names and writes them. That can take a good part of a
// second, during which the sampler's own thread must go on.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "recorder/time/generation.h"

namespace pagescope::gc {

class StackNamer {
 public:
  // Make it on a thread that blocks every signal.
  StackNamer(CaptureWriter& capture, StackReader& reader, const CodeFiles& files,
             std::shared_ptr<Generation> first);
  StackNamer(const StackNamer&) = delete;
  // Waits until every stack has been written.
  ~StackNamer();

  // Whether it is done with all generations but the newest.
  bool has_caught_up();
  // Nothing may add to the one before it any more.
  void follow(std::shared_ptr<Generation> next);

 private:
  void run() noexcept;
  void name_until_closed();

  CaptureWriter& capture_;
  StackReader& reader_;
  const CodeFiles& files_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<Generation> newest_, retired_;
  bool is_closing_ = false;
  std::thread thread_;
};

}  // namespace pagescope::gc
