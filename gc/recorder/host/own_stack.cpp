#include "recorder/host/own_stack.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <cerrno>
#include <memory>
#include <utility>

#include "recorder/guard.h"
#include "recorder/memory/own_heap.h"

namespace pagescope::gc {
namespace {

constexpr size_t kStackBytes = 1U << 20;
constexpr size_t kGuardBytes = 64U << 10;

// The contexts are large, so they too stay off the host's stack.
struct Stack {
  Stack() { mprotect(memory.data(), kGuardBytes, PROT_NONE); }

  Reservation memory{kStackBytes};
  ucontext_t host{}, own{};
  void (*work)(void*) noexcept = nullptr;
  void* argument = nullptr;
};

std::atomic<Stack*> spare = nullptr;
thread_local Stack* in_use = nullptr;

void enter() { in_use->work(in_use->argument); }

}  // namespace

void run_on_own_stack(void (*work)(void*) noexcept, void* argument) noexcept {
  if (in_use) return work(argument);
  Stack* stack = spare.exchange(nullptr);
  if (!stack) guarded([&] { stack = std::make_unique<Stack>().release(); }, [](const char*) {});
  if (!stack) return work(argument);
  const int host_errno = errno;
  stack->work = work;
  stack->argument = argument;
  getcontext(&stack->own);
  stack->own.uc_stack = {stack->memory.data(), 0, kStackBytes};
  stack->own.uc_link = &stack->host;
  makecontext(&stack->own, enter, 0);
  in_use = stack;
  swapcontext(&stack->host, &stack->own);
  delete spare.exchange(std::exchange(in_use, nullptr));
  errno = host_errno;
}

}  // namespace pagescope::gc
