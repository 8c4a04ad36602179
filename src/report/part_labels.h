// The parts of a ledger, in words.
#pragma once

#include <map>
#include <string>

#include "format/ledger.h"

namespace pagescope {

inline std::string label_of(const std::string& key, bool has_regions) {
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
      {part::kStacks, "task and thread stacks"},
      {part::kCode, "compiled code"},
      {part::kMetaspace, "metaspace (classes)"},
      {part::kFiles, "system image and libraries"},
      {part::kProfiler, "this profiler"},
      {part::kOther, "unexplained"},
  };
  static const std::map<std::string, const char*> with_regions{
      {part::kWaste, "humongous waste that is resident"},
      {part::kFreePages, "free heap that is resident"},
      {part::kStacks, "thread stacks"},
      {part::kFiles, "libraries and mapped files"},
  };
  if (has_regions && with_regions.count(key)) return with_regions.at(key);
  const auto label = labels.find(key);
  return label == labels.end() ? key : label->second;
}

}  // namespace pagescope
