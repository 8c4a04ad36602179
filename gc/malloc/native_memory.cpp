#include "malloc/native_memory.h"

#include <map>

#include "malloc/blocks/census.h"
#include "malloc/malloc_lock.h"
#include "malloc/mapping_list.h"
#include "malloc/owners/search.h"
#include "malloc/sites/malloc_hooks.h"

namespace pagescope::gc {
namespace {

// To read a block's header would bring its page back in.
constexpr uint64_t kMostSwapped = 16U << 20;

// A later mapping may lie inside an earlier one, which it then replaces there.
void note_sites_of_mappings(MappedPieces& pieces) {
  std::map<uint64_t, BlockSamples::Block> by_address;
  sampled_mappings()->for_each(
      [&](uint64_t address, BlockSamples::Block sample) { by_address[address] = sample; });
  for (const auto& entry : by_address) {
    const BlockSamples::Block sample = entry.second;
    pieces.for_each_in({entry.first, entry.first + static_cast<uint64_t>(sample.bytes)},
                       [&](auto& piece) { piece.stack = static_cast<uint32_t>(sample.stack); });
  }
}

// With no index, whatever has not been freed is taken to be resident.
void add_sites_without_owners(format::Native& native) {
  std::map<StackId, double> by_stack;
  sampled_blocks()->for_each([&](uint64_t /*address*/, BlockSamples::Block sample) {
    by_stack[sample.stack] += sample.bytes;
  });
  for (const auto& [stack, bytes] : by_stack)
    native.sites.push_back({0, static_cast<uint32_t>(stack), static_cast<uint64_t>(bytes)});
}

// What could not be done. It is reported only once malloc has been unlocked.
struct Outcome {
  const char* refusal = nullptr;
  const char* omission = nullptr;
};

Outcome walk_malloc(SnapshotWriter& snapshot, bool has_samples, MappedPieces& pieces,
                    OwnedBytes& owned, format::Native& native) {
  Ledger& ledger = *snapshot.ledger();
  if (ledger.residency().swapped() > kMostSwapped) return {"part of the process is in swap"};
  Offers* offers = snapshot.offers();
  const std::vector<LoadedFile> files = offers ? loaded_files() : std::vector<LoadedFile>();
  BlockIndex index(allocator());
  Census census(*ledger.malloc_survey(), ledger.residency(), offers ? &index : nullptr);

  const MallocLock lock;
  if (lock.refusal()) return {lock.refusal()};
  if (const char* refusal = allocator().walk(*ledger.malloc_survey(), census)) return {refusal};
  census.write_to(native);
  ledger.note_absent_blocks(census.absent_in_arenas());
  if (!offers) return {};
  if (!index.seal())
    return {nullptr,
            "malloc's blocks have no owners, to keep the profiler within its memory budget"};
  Accounts accounts;
  if (has_samples)
    sampled_blocks()->for_each([&](uint64_t address, BlockSamples::Block sample) {
      if (const auto block = index.find(address)) accounts.expect_sample(block.start, sample);
    });
  const char* omission =
      find_owners({ledger, files, *offers, index, census.used().bytes, pieces, accounts, owned});
  accounts.write_to(native);
  return {nullptr, omission};
}

// Anonymous memory counts as explained once it has an owner or a site.
void claim_pieces(Ledger& ledger, MappedPieces& pieces, const format::Native& native) {
  pieces.for_each([&](const MappedPieces::Piece& piece) {
    if (piece.mapping->kind != Mapping::Kind::anonymous || (!piece.owner && !piece.stack)) return;
    const bool has_symbols =
        piece.owner && native.owners[piece.owner - 1].kind == format::owner_kind::kSymbols;
    ledger.claim(has_symbols ? format::part::kSymbols : format::part::kMapped, piece.range);
  });
}

}  // namespace

format::Native read_native_memory(SnapshotWriter& snapshot, SiteChunks* sites, OwnedBytes& owned) {
  Ledger& ledger = *snapshot.ledger();
  format::Native native;
  native.allocator = allocator().name;
  native.header_bytes = allocator().header_bytes;
  MappedPieces pieces(ledger.residency());
  const bool has_samples = sites && sampled_blocks();
  if (has_samples && sampled_blocks()->was_downsampled()) sites->note_downsampling();
  // The mappings of an allocator that we cannot read would be taken for the program's.
  if (has_samples && ledger.malloc_survey()) note_sites_of_mappings(pieces);

  if (ledger.malloc_survey() && is_new_own) {
    const auto [refusal, omission] = walk_malloc(snapshot, has_samples, pieces, owned, native);
    if (refusal)
      snapshot.omit(std::string("malloc's heap was not looked into, because ") + refusal);
    if (omission) snapshot.omit(omission);
  }
  if (has_samples && native.owners.empty()) add_sites_without_owners(native);
  native.mappings = list_mappings(ledger.residency(), pieces);
  claim_pieces(ledger, pieces, native);
  return native;
}

}  // namespace pagescope::gc
