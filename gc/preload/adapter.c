#include "preload/adapter.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

void find_adapter(const char* name, char path[PATH_MAX]) {
  Dl_info self;
  dladdr((void*)find_adapter, &self);
  const int folder = (int)(strrchr(self.dli_fname, '/') - self.dli_fname);
  snprintf(path, PATH_MAX, "%.*s/%s", folder, self.dli_fname, name);
}

void* load_adapter(const char* path, int flags) {
  void* adapter = dlopen(path, flags);
  if (!adapter) fprintf(stderr, "pagescope: %s (profiling is off)\n", dlerror());
  return adapter;
}
