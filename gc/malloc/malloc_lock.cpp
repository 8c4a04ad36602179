#include "malloc/malloc_lock.h"

#include <pthread.h>

#include <atomic>

#include "recorder/memory/own_heap.h"

namespace pagescope::gc {
namespace {

std::mutex mutex;
std::atomic<pthread_t> holder = 0;

void release() noexcept {
  if (holder != pthread_self()) return;
  holder = 0;
  allocator().unlock();
}

}  // namespace

// The handler that is registered last runs first.
void MallocLock::prepare_for_forks() {
  const auto unlock = [] { mutex.unlock(); };
  static const int once = pthread_atfork([] { mutex.lock(); }, unlock, unlock);
  static_cast<void>(once);
}

MallocLock::MallocLock() : only_one_(mutex) {
  before_throwing = release;  // an exception takes its memory from malloc
  holder = pthread_self();
  refusal_ = allocator().lock();
}

MallocLock::~MallocLock() { release(); }

}  // namespace pagescope::gc
