#include "julia/patch/detour.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>

#include "julia/patch/relocation.h"
#include "recorder/guard.h"

namespace pagescope::gc {
namespace {

constexpr size_t kNearJumpSize = 5;
constexpr uintptr_t kPage = 4096;

// A page that a 32-bit jump from `function` can reach.
uint8_t* map_page_near(const void* function) {
  constexpr uintptr_t kStep = 1U << 20;
  const uintptr_t start = reinterpret_cast<uintptr_t>(function) & ~(kPage - 1);
  for (uintptr_t distance = kStep; distance < (1U << 31) - kStep; distance += kStep) {
    for (const uintptr_t address : {start + distance, start - distance}) {
      void* wanted = reinterpret_cast<void*>(address);
      void* page = mmap(wanted, kPage, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
      if (page == wanted) return static_cast<uint8_t*>(page);
      if (page != MAP_FAILED) munmap(page, kPage);
    }
  }
  throw Error("there is no free address near the runtime's code for a hook");
}

void protect(void* address, size_t size, int protection) {
  const size_t skew = reinterpret_cast<uintptr_t>(address) % kPage;
  if (mprotect(static_cast<char*>(address) - skew, skew + size, protection) != 0)
    throw system_failure("cannot hook the runtime's code");
}

// One aligned store, so that another thread sees the whole jump or none of it.
void write_near_jump(uint8_t* function, const uint8_t* target) {
  const size_t skew = reinterpret_cast<uintptr_t>(function) % sizeof(uint64_t);
  if (skew + kNearJumpSize > sizeof(uint64_t))
    throw Error("a function of this runtime cannot be hooked, because its start is misaligned");
  auto* word = reinterpret_cast<uint64_t*>(function - skew);
  uint64_t patched = *word;
  const auto distance = static_cast<int32_t>(target - (function + kNearJumpSize));
  auto* jump = reinterpret_cast<uint8_t*>(&patched) + skew;
  jump[0] = 0xe9;
  std::memcpy(jump + 1, &distance, sizeof distance);
  edit_code(word, sizeof patched, [&] { __atomic_store_n(word, patched, __ATOMIC_SEQ_CST); });
}

}  // namespace

void edit_code(void* code, size_t size, const std::function<void()>& write) {
  static std::mutex mutex;  // two edits may share a page
  const std::lock_guard lock(mutex);
  protect(code, size, PROT_READ | PROT_WRITE | PROT_EXEC);
  write();
  protect(code, size, PROT_READ | PROT_EXEC);
}

void detour(void* function, void* replacement, void** original) {
#ifndef __x86_64__
  throw Error("hooking the runtime needs an x86-64 processor");
#endif
  auto* code = static_cast<uint8_t*>(function);
  uint8_t* stub = map_page_near(function);
  std::unique_ptr<uint8_t, void (*)(uint8_t*)> unless_used(
      stub, [](uint8_t* page) { munmap(page, kPage); });
  const std::vector<uint8_t> jump = far_jump_to(replacement);
  uint8_t* moved = std::copy(jump.begin(), jump.end(), stub);
  if (original) {
    const std::vector<uint8_t> start = relocate_start(code, kNearJumpSize, moved);
    std::copy(start.begin(), start.end(), moved);
  }
  protect(unless_used.release(), kPage, PROT_READ | PROT_EXEC);
  if (original) *original = moved;
  // Straight there if it is in reach, since some hooks run at every allocation.
  const auto* target = static_cast<const uint8_t*>(replacement);
  const intptr_t distance = target - (code + kNearJumpSize);
  write_near_jump(code, distance == static_cast<int32_t>(distance) ? target : stub);
}

void replace(void* function, void* replacement) {
  detour(function, replacement, static_cast<void**>(nullptr));
}

}  // namespace pagescope::gc
