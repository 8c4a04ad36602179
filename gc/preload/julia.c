/* The main of a stock `julia` consists of one call to jl_load_repl. */
#include <dlfcn.h>
#include <stddef.h>

#include "preload/adapter.h"

typedef void boot_function(int argc, char** argv, int is_fork);
typedef int main_function(int argc, char** argv);

static void boot_adapter(int argc, char** argv) {
  char path[PATH_MAX];
  find_adapter("libpagescope-julia.so", path);
  void* adapter = load_adapter(path, RTLD_NOW | RTLD_GLOBAL);
  if (adapter) ((boot_function*)dlsym(adapter, "pagescope_julia_boot"))(argc, argv, 0);
}

__attribute__((visibility("default"))) int jl_load_repl(int argc, char** argv) {
  const int is_fork = dlsym(RTLD_DEFAULT, "pagescope_julia_boot") != NULL;
  if (!is_fork) boot_adapter(argc, argv);
  return ((main_function*)dlsym(RTLD_NEXT, "jl_load_repl"))(argc, argv);
}
