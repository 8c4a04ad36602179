// Reads the tree of holders into a snapshot. Everything here throws Malformed.
#pragma once

#include <unordered_map>
#include <vector>

#include "model/snapshot.h"

namespace pagescope {

class BranchReader {
 public:
  // `ids` has the id of each holder in the chunks.
  BranchReader(Snapshot& snapshot, const std::vector<format::Holders>& chunks,
               const std::vector<HolderId>& ids);

  // By the holder's index in the file. 0 if it has none.
  uint32_t branch_of(uint32_t holder) const;
  void add(const format::Held& held, TypeId type, const Page& page);
  void add_native(const format::Held& held, TypeId type, Bytes bytes);

 private:
  void add_branch(const format::Branch& branch);
  BranchShare* share_for(const format::Held& held, TypeId type, Bytes bytes);
  void add_to_total(uint64_t figure);

  Snapshot& snapshot_;
  std::vector<uint32_t> branch_of_holder_;
  std::vector<std::pair<uint32_t, uint32_t>> extents_;  // of each branch's path: steps and bytes
  std::unordered_map<uint64_t, size_t> shares_;         // by branch and type
  uint64_t total_ = 0;
};

}  // namespace pagescope
