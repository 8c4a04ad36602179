#include "capture/branches.h"

#include <algorithm>

#include "format/chunk.h"

namespace pagescope {
namespace {

using format::Malformed;

constexpr uint32_t kMaxSteps = 128;
constexpr uint64_t kMaxTotal = uint64_t{1} << 60;  // so that no sum overflows

}  // namespace

BranchReader::BranchReader(Snapshot& snapshot, const std::vector<format::Holders>& chunks,
                           const std::vector<HolderId>& ids)
    : snapshot_(snapshot), extents_(1) {
  snapshot.branches.resize(1);
  for (const format::Holders& chunk : chunks)
    for (const format::Branch& branch : chunk.branches) add_branch(branch);
  for (const format::Holders& chunk : chunks) {
    for (const format::Holder& holder : chunk.holders) {
      if (holder.branch >= snapshot.branches.size())
        throw Malformed("a holder's branch is not listed");
      snapshot.branches[holder.branch].holder = ids[branch_of_holder_.size()];
      branch_of_holder_.push_back(holder.branch);
    }
  }
  for (const format::Holders& chunk : chunks) {
    for (const format::Sharers& sharers : chunk.sharers) {
      add_to_total(sharers.bytes);
      snapshot.branches[branch_of(sharers.holder)].sharers.push_back(sharers);
    }
    for (const format::Sign& sign : chunk.signs) {
      for (const uint64_t figure : {sign.objects, sign.used, sign.room, sign.bytes})
        add_to_total(figure);
      snapshot.branches[branch_of(sign.holder)].signs.push_back(
          {sign, snapshot.types.resolve(sign.type)});
    }
  }
  if (snapshot.branches.size() == 1) snapshot.branches.clear();
}

void BranchReader::add_branch(const format::Branch& branch) {
  if (branch.parent >= extents_.size()) throw Malformed("a branch comes before its parent");
  const auto [steps, bytes] = extents_[branch.parent];
  if (steps == kMaxSteps) throw Malformed("a path is over the limit of 128 steps");
  if (bytes + branch.label.size() > format::kMaxNameBytes)
    throw Malformed("a path is over the limit of 64 KiB");
  add_to_total(branch.slack);
  extents_.emplace_back(steps + 1, bytes + branch.label.size());
  snapshot_.branches.push_back({branch});
}

void BranchReader::add_to_total(uint64_t figure) {
  if (figure > kMaxTotal || (total_ += figure) > kMaxTotal)
    throw Malformed("the figures of the holders are too large");
}

uint32_t BranchReader::branch_of(uint32_t holder) const {
  if (holder >= branch_of_holder_.size()) throw Malformed("an object's holder is not listed");
  return branch_of_holder_[holder];
}

BranchShare* BranchReader::share_for(const format::Held& held, TypeId type, Bytes bytes) {
  const uint32_t branch = branch_of(held.holder);
  if (!branch) return nullptr;
  add_to_total(bytes);
  std::vector<BranchShare>& shares = snapshot_.branches[branch].shares;
  const auto [entry, is_new] =
      shares_.try_emplace(uint64_t{branch} << 32 | index_of(type), shares.size());
  if (is_new) shares.push_back({type});
  BranchShare& share = shares[entry->second];
  share.bytes += bytes;
  if (held.is_shared) share.shared_bytes += bytes;
  return &share;
}

void BranchReader::add(const format::Held& held, TypeId type, const Page& page) {
  const uint32_t objects = std::min(held.count, page.live);
  const Bytes bytes = std::min(
      page.live_bytes, page.header.slot_size ? Bytes{objects} * page.header.slot_size : held.bytes);
  BranchShare* share = share_for(held, type, bytes);
  if (!share) return;
  if (traits_of(page.header).counts_objects) share->objects += objects;
  share->nonresident_bytes += std::min(bytes, page.nonresident_bytes);
}

void BranchReader::add_native(const format::Held& held, TypeId type, Bytes bytes) {
  if (BranchShare* share = share_for(held, type, bytes)) share->native_bytes += bytes;
}

}  // namespace pagescope
