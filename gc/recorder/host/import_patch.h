// Sends the calls of an exported function to one of ours. No code is changed: only the tables that
// the loader fills in. x86-64 only.
#pragma once

#include <cstdint>
#include <vector>

#include "base/error.h"

namespace pagescope::gc {

// What a call of that name reaches, or 0. Unlike dlsym, it never answers with a stub in the
// program.
uint64_t exported_function(const char* name);

struct Redirection {
  const char* name;
  uint64_t function;  // as exported_function gave it
  uint64_t replacement;
};

// Each hook calls the function that it stands in for through its own instance of this.
template <auto kHook>
decltype(kHook) real = nullptr;

// Sets real<kHook> to the function called `name`. Throws if there is no such function.
template <auto kHook>
Redirection hook(const char* name) {
  const uint64_t function = exported_function(name);
  if (!function) throw Error(std::string("the C library has no ") + name);
  real<kHook> = reinterpret_cast<decltype(kHook)>(function);
  return {name, function, reinterpret_cast<uint64_t>(kHook)};
}

// Neither can be undone. Both throw if a table cannot be written.
// Redirects the calls from every file, even from libraries that are loaded later.
void redirect_calls(const std::vector<Redirection>& redirections);
// Redirects only the calls from the library that contains the address `inside`.
void redirect_import(const void* inside, const char* name, void* replacement);

}  // namespace pagescope::gc
