// hook-driver LIBRARY FUNCTION... hooks each function to double its result, and prints f(20).
#include <dlfcn.h>

#include <cstdio>

#include "julia/patch/detour.h"
#include "recorder/guard.h"

namespace {

using Function = long(long);
Function* original = nullptr;
long doubled(long argument) { return 2 * original(argument); }

}  // namespace

int main(int argc, char** argv) {
  void* library = argc > 1 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  for (int i = 2; library && i < argc; ++i) {
    void* function = dlsym(library, argv[i]);
    original = nullptr;
    pagescope::gc::guarded([&] { pagescope::gc::detour(function, doubled, original); },
                           [](const char* reason) { std::puts(reason); });
    std::printf("%s=%ld\n", argv[i], reinterpret_cast<Function*>(function)(20));
  }
}
