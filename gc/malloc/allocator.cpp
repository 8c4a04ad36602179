#include "malloc/allocator.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>

#include <memory>
#include <string_view>

#include "malloc/glibc/glibc_allocator.h"
#include "malloc/jemalloc/jemalloc_allocator.h"
#include "malloc/malloc_lock.h"
#include "recorder/host/import_patch.h"
#include "recorder/host/loaded_files.h"

namespace pagescope::gc {
namespace {

// "libtcmalloc_minimal.so.4" is "tcmalloc_minimal".
std::string name_of(const LoadedFile& file) {
  if (file.path.empty()) return "the program's own malloc";
  const std::string name = file.name();
  const size_t start = name.rfind("lib", 0) == 0 ? 3 : 0;
  return name.substr(start, name.find(".so") - start);
}

std::unique_ptr<Allocator> identify() {
  const LoadedFile file = loaded_file_at(exported_function("malloc"));
  if (file.extent.contains(reinterpret_cast<uint64_t>(gnu_get_libc_version)))
    return std::make_unique<GlibcAllocator>(file);
  const auto control = reinterpret_cast<uint64_t>(dlsym(RTLD_DEFAULT, "mallctl"));
  if (file.extent.contains(control)) return std::make_unique<JemallocAllocator>(file, control);
  return std::make_unique<Allocator>(name_of(file));
}

}  // namespace

Allocator& allocator() {
  static Allocator* const found = identify().release();
  return *found;
}

void find_allocator() {
  MallocLock::prepare_for_forks();
  allocator();
}

std::optional<MallocSurvey> survey_malloc(Residency& residency) {
  return allocator().survey(residency);
}

std::optional<uint64_t> malloc_bytes_in_use() { return allocator().bytes_in_use(); }

}  // namespace pagescope::gc
