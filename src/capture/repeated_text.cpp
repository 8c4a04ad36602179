#include "capture/repeated_text.h"

#include <algorithm>
#include <set>
#include <utility>

#include "format/chunk.h"

namespace pagescope {
namespace {

constexpr Bytes kFreeBytesOfRow = 1024;
constexpr Bytes kMaxExcessBytes = Bytes{256} << 20;

class Excess {
 public:
  explicit Excess(const TypeTable& types) : names_(types.names()) {}

  void add(Bytes row) {
    bytes_ += row - std::min(row, kFreeBytesOfRow);
    if (bytes_ > kMaxExcessBytes)
      throw format::Malformed("its rows would repeat over the limit of 256 MiB of long names");
  }

  // `owner` is a holder or a stack. The same type of the same owner is one row.
  void add_once(const void* owner, Bytes text, TypeId type) {
    const Bytes row = text + names_[index_of(type)].size();
    if (row > kFreeBytesOfRow && seen_.emplace(owner, type).second) add(row);
  }

 private:
  const std::vector<std::string>& names_;
  std::set<std::pair<const void*, TypeId>> seen_;
  Bytes bytes_ = 0;
};

void add_sites(const Snapshot& snapshot, const Samples& samples, Excess& excess) {
  std::vector<Bytes> longest_frame(samples.stacks.size());
  for (size_t stack = 0; stack < samples.stacks.size(); ++stack) {
    for (const uint32_t index : samples.stacks[stack].frames) {
      const format::Frame& frame = samples.frames[index];
      longest_frame[stack] = std::max(
          longest_frame[stack], frame.function.size() + frame.file.size() + frame.library.size());
    }
    excess.add(longest_frame[stack]);
  }
  const auto add_each = [&](const std::vector<SampledShare>& shares) {
    for (const SampledShare& share : shares)
      excess.add_once(&samples.stacks[index_of(share.stack)], longest_frame[index_of(share.stack)],
                      share.type);
  };
  add_each(samples.allocated);
  if (snapshot.native) {
    for (const format::NativeSite& site : snapshot.native->sites)
      if (site.stack) excess.add(2 * longest_frame[site.stack]);
    for (const format::Mappings& row : snapshot.native->mappings)
      if (row.stack) excess.add(longest_frame[row.stack]);
  }
  for (const Page& page : snapshot.pages) add_each(page.sampled);
}

}  // namespace

void check_repeated_text(const Snapshot& snapshot) {
  Excess excess(snapshot.types);
  if (snapshot.samples) add_sites(snapshot, *snapshot.samples, excess);
  if (const auto& native = snapshot.native) {
    for (const TypeId type : native->owner_types)
      excess.add(snapshot.types.names()[index_of(type)].size());
    for (const NativeShare& share : native->held) {
      const format::Holder& holder = snapshot.holders[index_of(share.holder)];
      excess.add(holder.root.size() + holder.path.size());
    }
  }
  if (snapshot.holders.empty()) return;
  for (const Page& page : snapshot.pages) {
    for (const HeldShare& share : page.held) {
      const format::Holder& holder = snapshot.holders[index_of(share.holder)];
      excess.add_once(&holder, holder.root.size() + holder.path.size(), share.type);
    }
  }
}

}  // namespace pagescope
