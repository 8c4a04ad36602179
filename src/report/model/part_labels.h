// The parts of a ledger, in words.
#pragma once

#include <map>
#include <string>

#include "format/heap.h"
#include "format/ledger.h"
#include "runtimes/profile.h"

namespace pagescope {

inline std::string label_of(const std::string& key, const std::vector<format::HeapTraits>& heaps,
                            const format::Process& process) {
  namespace part = format::part;
  static const std::map<std::string, const char*> labels{
      {part::kLive, "live objects"},
      {part::kWaste, "waste in partly used pages"},
      {part::kGarbage, "garbage not yet collected"},
      {part::kHeap, "heap"},
      {part::kFreePages, "free pages kept for reuse"},
      {part::kLarge, "big objects and array data"},
      {part::kMallocUsed, "malloc, in use"},
      {part::kMallocFree, "malloc, freed but not returned"},
      {part::kMalloc, "malloc, in use or freed"},
      {part::kStacks, "thread stacks"},
      {part::kCode, "compiled code"},
      {part::kMetaspace, "metaspace (classes)"},
      {part::kFiles, "the program and its libraries"},
      {part::kMapped, "mapped files and other mappings"},
      {part::kSymbols, "symbols"},
      {part::kProfiler, "this profiler"},
      {part::kOther, "unexplained"},
  };
  for (const format::HeapTraits& heap : heaps)
    for (const format::PartLabel& own : heap.labels)
      if (own.key == key) return own.text;
  if (const RuntimeProfile* profile = profile_of(process))
    if (const auto own = profile->part_labels.find(key); own != profile->part_labels.end())
      return own->second;
  const auto label = labels.find(key);
  return label == labels.end() ? key : label->second;
}

}  // namespace pagescope
