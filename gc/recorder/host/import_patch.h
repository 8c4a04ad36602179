// Sends the calls of an exported function to one of ours. No code is changed: only the tables that
// the loader fills in. x86-64 only.
#pragma once

#include <cstdint>
#include <vector>

namespace pagescope::gc {

// What a call of that name reaches, or 0. Unlike dlsym, it never answers with a stub in the
// program.
uint64_t exported_function(const char* name);

struct Redirection {
  const char* name;
  uint64_t function;  // as exported_function gave it
  uint64_t replacement;
};
// Both are for good, and throw if a table cannot be written.
// From everywhere, even libraries that are loaded later.
void redirect_calls(const std::vector<Redirection>& redirections);
// Only from the library that has the address `inside`.
void redirect_import(const void* inside, const char* name, void* replacement);

}  // namespace pagescope::gc
