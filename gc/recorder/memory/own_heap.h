// The profiler's own memory. None of it comes from malloc: there it would leave holes in the heap
// that is being measured, and move glibc's thresholds. It all counts against the budget.
#pragma once

#include <atomic>
#include <cstddef>
#include <mutex>
#include <vector>

#include "recorder/ledger/residency.h"

namespace pagescope::gc {

// Null if the kernel has no memory to give.
void* own_allocate(size_t size) noexcept;
void own_free(void* memory) noexcept;

// While one lives, some freed memory is kept for the next allocation. A snapshot frees and takes
// the same buffers many times, and the kernel would clear them each time.
class Recycling {
 public:
  Recycling();
  Recycling(const Recycling&) = delete;
  ~Recycling();
};

// Calls `before_throwing`, if it is set, and then throws std::bad_alloc.
[[noreturn]] void throw_out_of_memory();
inline std::atomic<void (*)() noexcept> before_throwing = nullptr;
// Whether operator new uses this heap. It does in a profiled process, but not in the unit tests.
inline bool is_new_own = false;

// Hold it while the process is copied by any means other than fork().
std::mutex& own_heap_mutex();

// Every mapping of this heap, and of every Reservation.
std::vector<Range> own_mappings();

// Zeroed address space, mapped in advance for code that may not allocate. Only the part that its
// owner says is in use counts against the budget.
class Reservation {
 public:
  explicit Reservation(size_t size);
  Reservation(const Reservation&) = delete;
  ~Reservation();

  char* data() const { return data_; }
  void charge(size_t more) noexcept;
  size_t charged() const { return charged_; }

 private:
  char* data_;
  std::atomic<size_t> charged_ = 0;
};

}  // namespace pagescope::gc
