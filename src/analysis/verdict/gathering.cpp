// doc/reading-a-report.md states these rules. Change both together.
#include "analysis/verdict/gathering.h"

#include "analysis/blame/coverage.h"
#include "analysis/holders/piles.h"
#include "runtimes/profile.h"

namespace pagescope {
namespace {

constexpr uint32_t kLeastMembers = 500;
constexpr uint32_t kLeastSymbols = 200'000;  // several times what a large application has
constexpr uint64_t kPartsOfAllCode = 3;      // the group has at least a third of all the code

Finding* finding_for(std::vector<Finding>& causes, Cause cause) {
  const auto found = std::find_if(causes.rbegin(), causes.rend(),
                                  [&](const Finding& each) { return each.cause == cause; });
  return found == causes.rend() ? nullptr : &*found;
}

bool is_runtimes(const OwnerUsage& owner) {
  return !owner.is_mapping() &&
         (owner.kind == format::owner_kind::kLibrary ||
          (owner.kind == format::owner_kind::kObject && !owner.main_holder()));
}

BranchShare in_spare_loaders(const HolderTree& tree, HolderTree::Id id) {
  if (has_spare_loaders(tree[id])) return tree[id].all;
  BranchShare sum;
  for (const HolderTree::Id child : tree[id].children) {
    const BranchShare more = in_spare_loaders(tree, child);
    sum.bytes += more.bytes;
    sum.native_bytes += more.native_bytes;
  }
  return sum;
}

}  // namespace

uint64_t count_all_code(const format::Process& process, const Snapshot& snapshot) {
  const RuntimeProfile* profile = profile_of(process);
  uint64_t count = 0;
  for (const Page& page : snapshot.pages)
    for (const Tally& tally : page.tallies)
      if (profile && snapshot.types.names()[index_of(tally.type)] == profile->code_type)
        count += tally.live;
  return count;
}

const HolderTree::Node* generated_code_in(const format::Process& process, const HolderTree& tree) {
  const HolderTree::Node* most = nullptr;
  for (const HolderTree::Id id : tree[HolderTree::kTop].children) {
    const HolderTree::Node& node = tree[id];
    const bool is_code =
        node.kind == format::branch_kind::kMethods || node.kind == format::branch_kind::kClasses;
    if (is_code && node.members >= (most ? most->members : kLeastMembers)) most = &node;
  }
  return most && most->members >= count_all_code(process, tree.snapshot) / kPartsOfAllCode
             ? most
             : nullptr;
}

void gather_generated_code(std::vector<Finding>& causes, const format::Process& process,
                           const HolderTree& tree, const std::vector<TypeUsage>& types) {
  const HolderTree::Node* group = generated_code_in(process, tree);
  const std::optional<Usage> runtimes = coverage_of(tree.snapshot, types).without_holder;
  if (!group || !runtimes || !finding_for(causes, Cause::code)) return;

  // malloc that no object owns is the compiler's, whichever of its variables leads there.
  Bytes unowned = 0;
  for (const OwnerUsage& owner : outside_heap(native_usage_of(tree.snapshot))) {
    const bool is_from_start_up = !owner.sites.empty() && !owner.sites.front().is_user_code;
    if (owner.kind == format::owner_kind::kLibrary && !owner.is_mapping() && !is_from_start_up)
      unowned += owner.blocks.resident;
  }
  const BranchShare loaders = in_spare_loaders(tree, HolderTree::kTop);
  std::map<Cause, Bytes> parts{
      {Cause::code, UINT64_MAX},
      {Cause::native, unowned + loaders.native_bytes},
      {Cause::live, runtimes->live_bytes + group->all.bytes - group->all.native_bytes +
                        loaders.bytes - loaders.native_bytes},
      {Cause::fragmentation, runtimes->pinned_bytes}};

  std::vector<Finding> rest = causes;
  Finding code;
  code.cause = Cause::code;
  code.estimated = code.is_gathered = true;
  Bytes waste = 0;
  for (Finding& found : rest) {
    const bool is_of_objects = found.cause == Cause::native && found.owner &&
                               found.owner->kind != format::owner_kind::kLibrary;
    const Bytes taken = std::min(
        {found.bytes, parts[found.cause], is_of_objects ? loaders.native_bytes : UINT64_MAX});
    if (found.cause == Cause::code && found.owner) code.owner = found.owner;
    if (found.cause == Cause::fragmentation) waste = taken;
    parts[found.cause] -= taken;
    found.bytes -= taken;
    code.bytes += taken;
  }
  if (waste > code.bytes / 3 * 2) return;  // the code is small, and only pins pages
  if (code.owner && code.owner->blocks.resident < code.bytes / 2) code.owner.reset();
  code.saving = code.owner ? code.owner->blocks.resident : code.bytes;
  causes = std::move(rest);
  causes.push_back(std::move(code));
}

const HolderTree::Node* kept_symbols_in(const HolderTree& tree) {
  for (const HolderTree::Id id : tree[HolderTree::kTop].children)
    if (tree[id].kind == format::branch_kind::kSymbols && tree[id].members >= kLeastSymbols)
      return &tree[id];
  return nullptr;
}

void gather_symbols(std::vector<Finding>& causes, const HolderTree& tree,
                    const std::vector<TypeUsage>& types) {
  const HolderTree::Node* symbols = kept_symbols_in(tree);
  const std::optional<Usage> runtimes = coverage_of(tree.snapshot, types).without_holder;
  if (!symbols || !runtimes || symbols->members < runtimes->live / 2) return;

  Finding all;
  all.cause = Cause::live;
  all.estimated = all.is_gathered = true;
  std::map<Cause, Bytes> parts{{Cause::live, runtimes->live_bytes},
                               {Cause::fragmentation, runtimes->pinned_bytes}};
  for (const OwnerUsage& owner : outside_heap(native_usage_of(tree.snapshot)))
    if (is_runtimes(owner)) parts[Cause::native] += owner.blocks.resident;
  for (Finding& found : causes) {
    const Bytes taken =
        found.owner && !is_runtimes(*found.owner) ? 0 : std::min(found.bytes, parts[found.cause]);
    parts[found.cause] -= taken;
    found.bytes -= taken;
    all.bytes += taken;
  }
  causes.push_back(std::move(all));
}

}  // namespace pagescope
