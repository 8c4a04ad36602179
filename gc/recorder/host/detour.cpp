#include "recorder/host/detour.h"

#include <sys/mman.h>

#include <cstdint>
#include <cstring>
#include <mutex>

#include "recorder/guard.h"

namespace pagescope::gc {
namespace {

constexpr size_t kNearJumpSize = 5;
constexpr size_t kFarJumpSize = 14;
constexpr uintptr_t kPage = 4096;

// The length of a prologue instruction that works at any address; 0 for any other.
size_t movable_length(const uint8_t* code) {
  if (std::memcmp(code, "\xf3\x0f\x1e\xfa", 4) == 0) return 4;                     // endbr64
  if (std::memcmp(code, "\x66\x48\x0f\x6e", 4) == 0 && code[4] >= 0xc0) return 5;  // movq to xmm
  const size_t rex = (code[0] & 0xf0) == 0x40;
  const uint8_t opcode = code[rex];
  const bool on_registers = code[rex + 1] >= 0xc0;
  if ((opcode & 0xf8) == 0x50) return rex + 1;         // push
  if (opcode == 0x89 && on_registers) return rex + 2;  // mov
  if (opcode == 0x83 && on_registers) return rex + 3;  // sub, add: 8-bit operand
  if (opcode == 0x81 && on_registers) return rex + 6;  // the same, 32-bit
  return 0;
}

void write_far_jump(uint8_t* at, const void* target) {
  std::memcpy(at, "\xff\x25\0\0\0\0", 6);  // NOLINT(bugprone-not-null-terminated-result)
  std::memcpy(at + 6, &target, sizeof target);
}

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
  if (skew + kNearJumpSize > sizeof(uint64_t)) throw Error("a function to hook is misaligned");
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
  size_t moved = 0;
  while (original && moved < kNearJumpSize) {
    const size_t length = movable_length(code + moved);
    if (length == 0) throw Error("a function of this runtime starts in an unknown way");
    moved += length;
  }
  uint8_t* stub = map_page_near(function);
  write_far_jump(stub, replacement);
  std::memcpy(stub + kFarJumpSize, code, moved);
  write_far_jump(stub + kFarJumpSize + moved, code + moved);
  protect(stub, kPage, PROT_READ | PROT_EXEC);
  if (original) *original = stub + kFarJumpSize;
  // Straight there if it is in reach, since some hooks run at every allocation.
  const auto* target = static_cast<const uint8_t*>(replacement);
  const intptr_t distance = target - (code + kNearJumpSize);
  write_near_jump(code, distance == static_cast<int32_t>(distance) ? target : stub);
}

void replace(void* function, void* replacement) {
  detour(function, replacement, static_cast<void**>(nullptr));
}

}  // namespace pagescope::gc
