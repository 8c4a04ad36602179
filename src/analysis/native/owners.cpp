#include "analysis/native/owners.h"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

#include "analysis/blame/sites.h"
#include "analysis/compare/row_sums.h"

namespace pagescope {
namespace {

namespace kind = format::owner_kind;

std::string demangled(const std::string& symbol) {
  constexpr ptrdiff_t kMostRepeats = 12;  // each can double the length of the result
  std::string bare = symbol.substr(0, symbol.find('@'));  // the version of an exported one
  if (bare.rfind("_Z", 0) != 0 || std::count(bare.begin(), bare.end(), 'S') > kMostRepeats)
    return bare;
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(bare.c_str(), nullptr, nullptr, nullptr), free);
  return text ? text.get() : bare;
}

// It asks for memory only on behalf of its callers.
bool is_wrapper(const format::Frame& frame) {
  const std::string_view name = frame.function;
  for (const std::string_view library : {"libc.so", "libstdc++", "libc++"})
    if (frame.library.rfind(library, 0) == 0) return true;
  const std::string_view ending = "alloc";
  return !frame.library.empty() && name.size() >= ending.size() &&
         name.substr(name.size() - ending.size()) == ending;
}

NativeLine line_of(const Snapshot& snapshot, uint32_t number, Bytes bytes) {
  if (!number) return {{}, "", bytes};
  const std::vector<format::Frame>& frames = snapshot.samples->frames;
  format::Stack stack = snapshot.samples->stacks[number];
  const auto caller = std::find_if(stack.frames.begin(), stack.frames.end(),
                                   [&](uint32_t frame) { return !is_wrapper(frames[frame]); });
  if (caller == stack.frames.end()) return {site_of(stack, frames), "", bytes};
  stack.frames.erase(stack.frames.begin(), caller);
  const format::Frame& innermost = frames[stack.frames.front()];
  // A site in the user's own C needs no library beside it.
  return {site_of(stack, frames), innermost.is_user_code ? "" : innermost.library, bytes};
}

// An average stands in for objects that were too many to follow, so holders can add up to too much.
void cap(std::vector<NativeHolder>& holders, Bytes most) {
  for (NativeHolder& holder : holders) most -= holder.bytes = std::min(holder.bytes, most);
}

std::vector<OwnerUsage> owners_in_order(const Snapshot& snapshot) {
  const NativeMemory& native = *snapshot.native;
  std::vector<OwnerUsage> owners(native.owners.size());
  for (const NativeShare& share : native.held) {
    const format::Holder& holder = snapshot.holders[index_of(share.holder)];
    owners[share.owner].holders.push_back({holder.root, holder.path, share.objects, share.bytes});
  }
  for (size_t index = 0; index < owners.size(); ++index) {
    const format::Owner& owner = native.owners[index];
    OwnerUsage& usage = owners[index];
    usage.name = name_of_owner(snapshot, index);
    usage.kind = owner.kind;
    usage.library = owner.library;
    usage.objects = owner.objects;
    usage.blocks = owner.blocks;
    if (const std::string variable = demangled(owner.variable); !variable.empty())
      usage.holders = {{variable, variable, 0, owner.blocks.resident}};
    RowSums::finish(usage.holders);
    cap(usage.holders, owner.blocks.resident);
  }
  return owners;
}

// One owner's mappings may be in several rows, and then its objects and holders go with the first.
OwnerUsage usage_of(const Snapshot& snapshot, const format::Mappings& row,
                    std::vector<OwnerUsage>& owners) {
  OwnerUsage usage;
  usage.kind = kind::kUnknown;
  if (row.owner) {
    OwnerUsage& owner = owners[row.owner - 1];
    usage = owner;
    owner.objects = 0;
    owner.holders.clear();
  }
  usage.blocks = {row.count, row.rss, row.rss, 0};
  usage.mapping_kind = row.kind.empty() ? format::mapping_kind::kAnonymous : row.kind;
  usage.path = row.name;
  usage.pss = row.pss;
  if (row.stack) usage.sites = {line_of(snapshot, row.stack, row.rss)};
  if (row.stack) usage.stacks = {{static_cast<StackId>(row.stack), row.rss}};
  return usage;
}

bool is_programs_mapping(const std::string& mapping_kind) {
  return mapping_kind == format::mapping_kind::kFile ||
         mapping_kind == format::mapping_kind::kShared ||
         mapping_kind == format::mapping_kind::kAnonymous;
}

template <class Figure>
void add_if_both(std::optional<Figure>& sum, const std::optional<Figure>& more) {
  sum = sum && more ? std::optional(*sum + *more) : std::nullopt;
}

}  // namespace

const NativeHolder* OwnerUsage::main_holder() const {
  return holders.empty() || holders.front().bytes < blocks.resident / 10 ? nullptr
                                                                         : &holders.front();
}

bool OwnerUsage::is_of_objects() const {
  return kind == kind::kObject || kind == kind::kCode || kind == kind::kSymbols ||
         kind == kind::kDead;
}

std::string name_of_owner(const Snapshot& snapshot, size_t index) {
  const format::Owner& owner = snapshot.native->owners[index];
  if (owner.kind == kind::kLibrary)
    return owner.variable.empty() ? owner.library
                                  : demangled(owner.variable) + " in " + owner.library;
  if (owner.kind == kind::kHeap) return "(the heap's own data)";
  if (owner.kind == kind::kGarbage) return "(garbage not yet swept)";
  if (owner.kind == kind::kThreads) return "(thread stacks and registers)";
  if (owner.kind == kind::kMappings) return "(mappings with no owner)";
  if (owner.kind == kind::kUnreferenced) return "(unreferenced)";
  if (owner.kind == kind::kUnknown) return "(owner not found)";
  if (!owner.type)
    return owner.kind == kind::kCode ? "(classes and compiled code)" : "(objects of other types)";
  return snapshot.types.names()[index_of(snapshot.native->owner_types[index])];
}

std::optional<NativeUsage> native_usage_of(const Snapshot& snapshot) {
  if (!snapshot.native) return std::nullopt;
  const NativeMemory& native = *snapshot.native;
  NativeUsage usage{native.allocator, native.totals, native.sizes, {}, {}, {}, {}};
  std::vector<OwnerUsage> owners = owners_in_order(snapshot);
  for (const format::Mappings& row : native.mappings)
    usage.mappings.push_back(usage_of(snapshot, row, owners));
  for (const format::NativeSite& site : native.sites) {
    const NativeLine line = line_of(snapshot, site.stack, site.bytes);
    if (site.owner) owners[site.owner - 1].sites.push_back(line);
    if (site.owner && site.stack)
      owners[site.owner - 1].stacks.emplace_back(static_cast<StackId>(site.stack), site.bytes);
    // The heap's own data has its sites among those of its objects.
    if (!site.owner || owners[site.owner - 1].kind != kind::kHeap) usage.sites.push_back(line);
  }
  for (size_t index = 0; index < owners.size(); ++index) {
    const format::Blocks blocks = owners[index].blocks;
    if (owners[index].kind == kind::kUnreferenced)
      usage.unreferenced_bytes =
          blocks.bytes - std::min(blocks.bytes, blocks.count * native.header_bytes);
    if (blocks.count && !native.owners[index].owns_mappings)
      usage.owners.push_back(std::move(owners[index]));
  }
  finish(usage);
  return usage;
}

void add(NativeUsage& sum, NativeUsage more) {
  for (auto* rows : {&more.owners, &more.mappings})
    for (OwnerUsage& row : *rows) row.stacks = {};
  if (sum.allocator != more.allocator) sum.allocator = "several allocators";
  if (sum.totals && more.totals) {
    sum.totals->used += more.totals->used;
    sum.totals->free += more.totals->free;
    sum.totals->used_resident += more.totals->used_resident;
    sum.totals->free_resident += more.totals->free_resident;
    add_if_both(sum.totals->trimmable, more.totals->trimmable);
    add_if_both(sum.totals->retained, more.totals->retained);
  } else {
    sum.totals.reset();
  }
  add_if_both(sum.unreferenced_bytes, more.unreferenced_bytes);
  RowSums::add(sum.sizes, std::move(more.sizes));
  RowSums::add(sum.owners, std::move(more.owners));
  RowSums::add(sum.sites, std::move(more.sites));
  RowSums::add(sum.mappings, std::move(more.mappings));
}

void finish(NativeUsage& sum) {
  RowSums::finish(sum.sizes);
  RowSums::finish(sum.owners);
  RowSums::finish(sum.sites);
  RowSums::finish(sum.mappings);
}

std::string name_of_mappings(const OwnerUsage& mappings) {
  if (mappings.path.empty()) return '(' + mappings.mapping_kind + ')';
  return mappings.path.substr(mappings.path.rfind('/') + 1);
}

std::string label_of(const OwnerUsage& owner) {
  std::string name = owner.kind == kind::kDead ? "dead " + owner.name : owner.name;
  if (!owner.is_mapping()) return name;
  return "mappings of " + name_of_mappings(owner) + (name.empty() ? "" : ", kept by " + name);
}

std::vector<OwnerUsage> outside_heap(std::optional<NativeUsage> native) {
  std::vector<OwnerUsage> owners;
  if (!native) return owners;
  for (OwnerUsage& owner : native->owners)
    if (owner.kind != kind::kHeap) owners.push_back(std::move(owner));
  for (OwnerUsage& row : native->mappings)
    if (is_programs_mapping(row.mapping_kind)) owners.push_back(std::move(row));
  RowSums::finish(owners);
  return owners;
}

std::string describe(const NativeLine& line) {
  return describe(static_cast<const Site&>(line)) +
         (line.library.empty() ? "" : ", by " + line.library);
}

}  // namespace pagescope
