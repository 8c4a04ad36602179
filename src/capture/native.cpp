#include "capture/native.h"

#include "format/chunk.h"

namespace pagescope {
namespace {

using format::Malformed;

// Far above any address space, and low enough that no sum overflows.
class Total {
 public:
  void add(std::initializer_list<uint64_t> figures) {
    constexpr uint64_t kMost = uint64_t{1} << 52;
    for (const uint64_t figure : figures)
      if (figure > kMost || (sum_ += figure) > kMost)
        throw Malformed("the figures of malloc or the mappings are too large");
  }
  void add(const format::Blocks& blocks) {
    add({blocks.count, blocks.bytes, blocks.resident, blocks.pinned});
  }

 private:
  uint64_t sum_ = 0;
};

void check(const format::Native& native) {
  Total total;
  const auto check_owner = [&](uint32_t owner) {
    if (owner > native.owners.size()) throw Malformed("an owner of native memory is not listed");
  };
  if (native.header_bytes > 64) throw Malformed("malloc's headers are too large");
  if (const auto& totals = native.totals)
    total.add({totals->used, totals->free, totals->used_resident, totals->free_resident,
               totals->trimmable.value_or(0), totals->retained.value_or(0)});
  for (const format::BlockSize& size : native.sizes) total.add(size.blocks);
  for (const format::MallocPage& page : native.pages)
    total.add({page.used, page.free, page.resident});
  for (const format::Owner& owner : native.owners) {
    total.add(owner.blocks);
    total.add({owner.objects});
  }
  for (const format::NativeSite& site : native.sites) {
    check_owner(site.owner);
    total.add({site.bytes});
  }
  for (const format::Mappings& row : native.mappings) {
    check_owner(row.owner);
    total.add({row.count, row.rss, row.pss});
  }
}

}  // namespace

void attach_native(Snapshot& snapshot, std::vector<format::Native> chunks) {
  if (chunks.empty()) return;
  if (chunks.size() > 1) throw Malformed("it has more than one record of native memory");
  check(chunks.front());
  NativeMemory& native = snapshot.native.emplace();
  static_cast<format::Native&>(native) = std::move(chunks.front());
  for (const format::Owner& owner : native.owners)
    native.owner_types.push_back(snapshot.types.resolve(owner.type));
}

// Without the stacks, which may have been damaged, the rest still holds.
void check_native_stacks(Snapshot& snapshot) {
  if (!snapshot.native) return;
  NativeMemory& native = *snapshot.native;
  if (!snapshot.samples) {
    native.sites.clear();
    for (format::Mappings& row : native.mappings) row.stack = 0;
    return;
  }
  const auto check_stack = [&](uint32_t stack) {
    if (stack && stack >= snapshot.samples->stacks.size())
      throw Malformed("a sample's stack is not listed");
  };
  for (const format::NativeSite& site : native.sites) check_stack(site.stack);
  for (const format::Mappings& row : native.mappings) check_stack(row.stack);
}

}  // namespace pagescope
