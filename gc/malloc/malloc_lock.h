// Keeps malloc's heap still, for as long as it lives. Meanwhile other threads wait in malloc, and
// this one must call nothing that uses it.
#pragma once

#include <mutex>

#include "malloc/allocator.h"
#include "recorder/host/own_thread.h"

namespace pagescope::gc {

class MallocLock {
 public:
  // Makes fork() wait until no MallocLock is held. Otherwise they could deadlock: fork() takes our
  // own heap's lock and then malloc's, and we take them in the other order.
  static void prepare_for_forks();

  MallocLock();
  MallocLock(const MallocLock&) = delete;
  ~MallocLock();

  // Null if the heap is still, or else why not.
  const char* refusal() const { return refusal_; }

 private:
  const SignalsBlocked blocked_;  // a handler of the host's may call malloc
  const std::lock_guard<std::mutex> only_one_;
  const char* refusal_;
};

}  // namespace pagescope::gc
