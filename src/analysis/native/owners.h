// Who has the memory that is outside the collector's heap: malloc's blocks, and the mappings.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/blame/usage.h"

namespace pagescope {

struct NativeHolder {
  std::string root, path;
  uint64_t objects = 0;
  Bytes bytes = 0;
};

struct NativeLine : Site {
  std::string library;  // whose code asked for the memory, if that is known
  Bytes bytes = 0;      // resident, and estimated
};

// One owner's blocks, or one group of like mappings.
struct OwnerUsage {
  std::string name;  // empty for mappings with no owner
  std::string kind;  // one of format::owner_kind
  std::string library;
  uint64_t objects = 0;
  format::Blocks blocks;
  std::vector<NativeHolder> holders;  // both have the most bytes first
  std::vector<NativeLine> sites;
  std::vector<std::pair<StackId, Bytes>> stacks;  // behind those sites; not in a merge

  // Only for mappings.
  std::string mapping_kind;
  std::string path;  // empty if they are anonymous
  Bytes pss = 0;

  bool is_mapping() const { return !mapping_kind.empty(); }
  // Null unless the largest holder has a tenth of the resident bytes.
  const NativeHolder* main_holder() const;
  // Whether `name` is that of a type.
  bool is_of_objects() const;
};

struct NativeUsage {
  std::string allocator;
  std::optional<format::MallocTotals> totals;
  std::vector<format::BlockSize> sizes;
  // Each list has the most resident bytes first. The owners add up to the blocks in use.
  std::vector<OwnerUsage> owners;  // empty if they were not looked for
  std::vector<NativeLine> sites;
  std::vector<OwnerUsage> mappings;
  // About what was asked for, so without the allocator's headers.
  std::optional<Bytes> unreferenced_bytes;
};

std::optional<NativeUsage> native_usage_of(const Snapshot& snapshot);
// For a merge. Call finish() after the last.
void add(NativeUsage& sum, NativeUsage more);
void finish(NativeUsage& sum);

// By the owner's place in the snapshot's list.
std::string name_of_owner(const Snapshot& snapshot, size_t index);
// In one list: the owners of blocks that no heap counts, and the program's own mappings.
std::vector<OwnerUsage> outside_heap(std::optional<NativeUsage> native);
// A name that tells the owner from the others in that list.
std::string label_of(const OwnerUsage& owner);
// A file's name without its folder, or the kind in brackets.
std::string name_of_mappings(const OwnerUsage& mappings);
// With the library, as in "app.rb:8 in pack, by libz.so.1".
std::string describe(const NativeLine& line);

}  // namespace pagescope
