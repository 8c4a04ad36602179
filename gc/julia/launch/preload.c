/* `pagescope run` preloads this into every process of the command, launcher scripts included.
 * It does nothing until a stock `julia` calls the one function that its main consists of. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier) */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

typedef void boot_function(int argc, char** argv, int is_fork);
typedef int main_function(int argc, char** argv);

static void load_adapter(int argc, char** argv) {
  Dl_info self;
  char path[PATH_MAX];
  dladdr((void*)load_adapter, &self);
  const int folder = (int)(strrchr(self.dli_fname, '/') - self.dli_fname);
  snprintf(path, sizeof path, "%.*s/libpagescope-julia.so", folder, self.dli_fname);
  void* adapter = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  if (adapter)
    ((boot_function*)dlsym(adapter, "pagescope_julia_boot"))(argc, argv, 0);
  else
    fprintf(stderr, "pagescope: %s (profiling is off)\n", dlerror());
}

__attribute__((visibility("default"))) int jl_load_repl(int argc, char** argv) {
  const int is_fork = dlsym(RTLD_DEFAULT, "pagescope_julia_boot") != NULL;
  if (!is_fork) load_adapter(argc, argv);
  return ((main_function*)dlsym(RTLD_NEXT, "jl_load_repl"))(argc, argv);
}
