// Sends calls of one of the runtime's functions to one of ours. x86-64 only.
#pragma once

#include <cstddef>
#include <functional>

namespace pagescope::gc {

// Runs `write` while `size` bytes of code can be written. Throws if they cannot be.
void edit_code(void* code, size_t size, const std::function<void()>& write);

// From now on `function` jumps to `replacement`.
void replace(void* function, void* replacement);

// The same, but first sets `original` to code that still does what the function did. Throws, with
// nothing changed, if the function starts with instructions that cannot be moved.
void detour(void* function, void* replacement, void** original);

template <class Function>
void detour(void* function, Function* replacement, Function*& original) {
  if (!original)
    detour(function, reinterpret_cast<void*>(replacement), reinterpret_cast<void**>(&original));
}

}  // namespace pagescope::gc
