// Where a process's resident memory was. It is part of a snapshot's commit record.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pagescope::format {

// The keys of the parts. A runtime has only some, and a reader shows keys that it does not know.
namespace part {
constexpr const char* kLive = "live";        // live objects on pages
constexpr const char* kWaste = "waste";      // the rest of the pages that they keep in use
constexpr const char* kGarbage = "garbage";  // pages with nothing alive, and dead large objects
constexpr const char* kHeap = "heap";        // those three together, where no page was looked into
constexpr const char* kFreePages = "free_pages";
constexpr const char* kLarge = "large";  // live big objects and array data
constexpr const char* kMallocUsed = "malloc_used";
constexpr const char* kMallocFree = "malloc_free";
constexpr const char* kMalloc = "malloc";  // those two together, where they cannot be told apart
constexpr const char* kStacks = "stacks";
constexpr const char* kCode = "code";
constexpr const char* kMetaspace = "metaspace";  // what the runtime knows about its classes
constexpr const char* kFiles = "files";          // the system image and libraries
constexpr const char* kMapped = "mapped";    // other files, and mappings with an owner or a site
constexpr const char* kSymbols = "symbols";  // interned names, which are never freed
constexpr const char* kProfiler = "profiler";
constexpr const char* kOther = "other";
}  // namespace part

// Figures that explain a part, and are not parts themselves.
namespace fact {
constexpr const char* kMallocTrimmable = "malloc_trimmable";  // of kMallocFree; an estimate
constexpr const char* kMallocArenas = "malloc_arenas";
constexpr const char* kTasks = "tasks";                     // that own a stack
constexpr const char* kPooledStacks = "pooled_stacks";      // of kStacks: kept for reuse
constexpr const char* kFinalizerBytes = "finalizer_bytes";  // of kMallocUsed; an estimate
constexpr const char* kRegionSize = "region_size";          // of a heap made of regions
constexpr const char* kHeapLimit = "heap_limit";            // the most that the heap may grow to
constexpr const char* kProfilerPeak = "profiler_peak";      // the most that it has taken at once
constexpr const char* kHighestRss = "highest_rss";          // since the process began
// What the process's container is charged for, if that has a limit. They are not of one process.
constexpr const char* kContainerLimit = "container_limit";
constexpr const char* kContainerUsage = "container_usage";
constexpr const char* kContainerPageCache = "container_page_cache";  // that no process has mapped
constexpr const char* kContainerTmpfs = "container_tmpfs";
constexpr const char* kContainerKernel = "container_kernel";
}  // namespace fact

struct Amount {
  std::string key;
  uint64_t value = 0;
  bool estimated = false;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.key);
    visit(2, self.value);
    visit(3, self.estimated);
  }
};

struct ProcessShare {
  uint64_t pid = 0;
  uint64_t pss = 0;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.pid);
    visit(2, self.pss);
  }
};

struct Ledger {
  uint64_t rss = 0;           // before the collection
  std::vector<Amount> parts;  // they add up to `rss`
  // Parts that could not be measured. Their bytes are in kOther.
  std::vector<std::string> unknown;
  std::vector<Amount> facts;
  uint64_t swapped = 0;
  // These two are only there if we forced the collection.
  std::optional<uint64_t> rss_after;
  std::vector<Amount> finalized;  // objects whose finalizers it ran, by type name
  // RSS, with each shared page divided among the processes that have it.
  std::optional<uint64_t> pss = std::nullopt;
  // The same for every process of its family, at one moment. Empty if none of them has forked.
  std::vector<ProcessShare> family{};

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.rss);
    visit(2, self.parts);
    visit(3, self.unknown);
    visit(4, self.facts);
    visit(5, self.swapped);
    visit(6, self.rss_after);
    visit(7, self.finalized);
    visit(8, self.pss);
    visit(9, self.family);
  }
};

}  // namespace pagescope::format
