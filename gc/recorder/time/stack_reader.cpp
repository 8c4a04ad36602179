#include "recorder/time/stack_reader.h"

namespace pagescope::gc {

void StackReading::push_call() noexcept {
  if (!own_library().contains(unwinder.call())) push(unwinder.location());
}

void StackReading::push_calls_outside(Range runtime) noexcept {
  while (unwinder.file() && !runtime.contains(unwinder.call()) && depth < locations.size()) {
    push_call();
    if (!unwinder.next()) return;
  }
}

void StackReader::read_running(StackReading& stack) noexcept {
  do {
    stack.push_call();
  } while (stack.depth < stack.locations.size() && stack.unwinder.next());
}

}  // namespace pagescope::gc
