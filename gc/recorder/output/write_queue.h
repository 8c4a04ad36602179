// The writer's thread, and the chunks that wait for it. Only wait() ever waits for the disk.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "format/chunk.h"

namespace pagescope::gc {

// Safe from any thread, but not in a forked child.
class WriteQueue {
 public:
  // Both are called on the queue's thread. `write` gets whole chunks, and `on_failure` the message
  // of anything that is thrown there.
  WriteQueue(std::function<void(std::string_view chunk)> write,
             std::function<void(const char* reason)> on_failure);
  WriteQueue(const WriteQueue&) = delete;

  // Returns false, and drops the chunk, if the memory budget has no room for it.
  bool offer(format::ChunkKind kind, uint32_t snapshot, std::string payload);
  // Takes back the chunks of a snapshot that are still waiting, and returns how many.
  size_t withdraw(uint32_t snapshot);
  // Runs `action` on the queue's thread, after all that came before it.
  void then(std::function<void()> action);
  // The thread ends once it has nothing to do, and what comes after that is ignored.
  void finish();

  // Until all that came before it is done. Returns false if the disk takes nothing for 30 s.
  // On the queue's own thread it returns at once.
  bool wait();

 private:
  struct State;
  const std::shared_ptr<State> state_;  // the thread has a share too
};

}  // namespace pagescope::gc
