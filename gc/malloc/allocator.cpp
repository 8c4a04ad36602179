#include "malloc/allocator.h"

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

constexpr const char* kHomeMade = "the program's own";

// An allocator that we do not recognize goes by its file: "libhoard.so.3" is "hoard".
std::string name_of(const LoadedFile& file) {
  if (file.extent.contains(exported_function("tc_malloc"))) return "tcmalloc";
  if (file.extent.contains(exported_function("mi_malloc"))) return "mimalloc";
  if (file.path.empty()) return kHomeMade;
  const std::string name = file.name();
  const size_t start = name.rfind("lib", 0) == 0 ? 3 : 0;
  return name.substr(start, name.find(".so") - start);
}

std::unique_ptr<Allocator> identify() {
  const LoadedFile file = loaded_file_at(exported_function("malloc"));
  if (file.extent.contains(reinterpret_cast<uint64_t>(gnu_get_libc_version)))
    return std::make_unique<GlibcAllocator>(file);
  const uint64_t control = exported_function("mallctl");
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

bool can_malloc_on_any_thread() { return allocator().name != kHomeMade; }

std::optional<MallocSurvey> survey_malloc(Residency& residency) {
  return allocator().survey(residency);
}

std::optional<uint64_t> malloc_bytes_in_use() { return allocator().bytes_in_use(); }

}  // namespace pagescope::gc
