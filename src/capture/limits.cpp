#include "capture/limits.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <protozero/pbf_reader.hpp>

#include "base/error.h"
#include "format/records.h"
#include "format/time.h"

namespace pagescope {
namespace {

using format::ChunkKind;
using format::Commit;
using format::field_number;
using format::Malformed;
using format::Native;
using format::Sites;
using format::Stacks;

constexpr uint64_t kMaxChunks = 1U << 22;
constexpr uint64_t kMaxSnapshots = 1U << 20;
// How far a file may expand. Even a recording whose pages are all alike compresses less than this.
constexpr uint64_t kFreeExpansionBytes = 32U << 20;
constexpr uint64_t kMaxExpansion = 8192;

constexpr uint64_t kMaxPages = 1U << 24;
constexpr uint64_t kMaxCollections = 1U << 22;  // in one record
constexpr uint64_t kMaxInTimeRecord = 1U << 18;
constexpr uint64_t kMaxStackDepth = 4096;
constexpr uint64_t kMaxAmounts = 1024;  // in all the lists of a ledger, or of a compaction

constexpr int kNumbersBeforeSlots = 5;
constexpr uint64_t kLeastPageBytes = 7;
constexpr uint64_t kLeastFieldBytes = 2;

struct ListLimit {
  ChunkKind kind;
  uint32_t field;
  uint64_t most;
  const char* what;
};

const std::array kListLimits{
    ListLimit{ChunkKind::names, field_number(&format::Names::names), 1U << 22, "4,194,304 names"},
    ListLimit{ChunkKind::holders, field_number(&format::Holders::holders), 1U << 22,
              "4,194,304 holders"},
    ListLimit{ChunkKind::holders, field_number(&format::Holders::held), 1U << 25,
              "33,554,432 entries for holders"},
    ListLimit{ChunkKind::holders, field_number(&format::Holders::branches), 1U << 22,
              "4,194,304 branches"},
    ListLimit{ChunkKind::holders, field_number(&format::Holders::sharers), 1U << 16,
              "65,536 samples of shared memory"},
    ListLimit{ChunkKind::holders, field_number(&format::Holders::signs), 1U << 22,
              "4,194,304 signs"},
    ListLimit{ChunkKind::holders, field_number(&format::Holders::samples), 1U << 24,
              "16,777,216 samples with holders"},
    ListLimit{ChunkKind::not_resident, field_number(&format::NotResident::pages), kMaxPages,
              "16,777,216 pages that are not resident"},
    ListLimit{ChunkKind::native, field_number(&Native::sizes), 64, "64 sizes of blocks"},
    ListLimit{ChunkKind::native, field_number(&Native::pages), 1U << 20,
              "1,048,576 pages of malloc"},
    ListLimit{ChunkKind::native, field_number(&Native::owners), format::kMaxOwners,
              "65,535 owners"},
    ListLimit{ChunkKind::native, field_number(&Native::sites), 1U << 17, "131,072 sites of malloc"},
    ListLimit{ChunkKind::native, field_number(&Native::mappings), 1U << 12,
              "4,096 rows of mappings"},
    ListLimit{ChunkKind::sites, field_number(&Sites::frames), 1U << 22, "4,194,304 frames"},
    ListLimit{ChunkKind::sites, field_number(&Sites::stacks), 1U << 24, "16,777,216 stacks"},
    ListLimit{ChunkKind::sites, field_number(&Sites::survivors), 1U << 25,
              "33,554,432 samples of survivors"},
    ListLimit{ChunkKind::sites, field_number(&Sites::allocated), 1U << 25,
              "33,554,432 samples of allocations"},
    ListLimit{ChunkKind::sites, field_number(&Sites::finalizable), 4096,
              "4,096 samples of finalizers"},
    ListLimit{ChunkKind::stacks, field_number(&Stacks::frames), 1U << 22, "4,194,304 frames"},
    ListLimit{ChunkKind::stacks, field_number(&Stacks::stacks), 1U << 24, "16,777,216 stacks"},
};

// Calls `visit` with each field's number, and its bytes if it has a length.
template <class Visit>
void each_field(std::string_view record, Visit&& visit) try {
  for (protozero::pbf_reader reader(record.data(), record.size()); reader.next();) {
    const uint32_t field = reader.tag();
    protozero::data_view bytes;
    if (reader.wire_type() == protozero::pbf_wire_type::length_delimited)
      bytes = reader.get_view();
    else
      reader.skip();
    visit(field, std::string_view(bytes.data(), bytes.size()));
  }
} catch (const protozero::exception&) {
  throw Malformed("a record is not valid protobuf");
}

void check_fields(std::string_view record, uint64_t most, const char* complaint) {
  if (record.size() <= most * kLeastFieldBytes) return;
  uint64_t fields = 0;
  each_field(record, [&](uint32_t, std::string_view) {
    if (++fields > most) throw Malformed(complaint);
  });
}

// Counting costs a second pass, which nearly all snapshots are too small to need.
bool could_exceed(const std::vector<Chunk>& chunks, ChunkKind kind, uint64_t bytes) {
  uint64_t total = 0;
  for (const Chunk& chunk : chunks) total += chunk.header.kind == kind ? chunk.header.raw_size : 0;
  return total > bytes;
}

// Several times quicker than decoding their headers.
uint64_t count_pages(std::string_view payload) try {
  const char* const end = payload.data() + payload.size();
  uint64_t count = 0;
  for (const char* next = payload.data(); next != end; ++count) {
    for (int i = 0; i < kNumbersBeforeSlots; ++i) protozero::decode_varint(&next, end);
    const uint64_t slot_bytes = protozero::decode_varint(&next, end);
    next += std::min<uint64_t>(slot_bytes, end - next);
  }
  return count;
} catch (const protozero::exception&) {
  throw Malformed("a page ends in the middle of a number");
}

// A page costs a reader 200 bytes, and pages that are alike cost a file next to nothing. But a real
// process with many has the RSS to show for them, and its recorder writes them in small chunks.
uint64_t believable_pages(const std::vector<Chunk>& chunks, uint64_t rss) {
  constexpr uint64_t kAlwaysBelieved = 1U << 20;
  constexpr uint64_t kLeastBytesOfPage = 64;
  constexpr uint64_t kMostPagesPerByte = 512;
  uint64_t stored = 0;
  for (const Chunk& chunk : chunks) stored += end_of(chunk) - chunk.offset;
  return kAlwaysBelieved + stored + std::min(rss / kLeastBytesOfPage, stored * kMostPagesPerByte);
}

void check_pages(const ChunkFile& file, const std::vector<Chunk>& chunks, uint64_t rss) {
  const uint64_t believable = believable_pages(chunks, rss);
  if (!could_exceed(chunks, ChunkKind::pages, std::min(believable, kMaxPages) * kLeastPageBytes))
    return;
  uint64_t count = 0;
  for (const Chunk& chunk : chunks) {
    if (chunk.header.kind != ChunkKind::pages) continue;
    count += count_pages(file.payload(chunk));
    if (count > kMaxPages) throw Malformed("it is over the limit of 16,777,216 pages");
  }
  if (count > believable)
    throw Malformed(
        fmt::format("it lists {} pages, far more than its RSS and its size allow", count));
}

void check_lists(const ChunkFile& file, const std::vector<Chunk>& chunks, ChunkKind kind) {
  uint64_t lowest = UINT32_MAX;
  for (const ListLimit& limit : kListLimits)
    if (limit.kind == kind) lowest = std::min(lowest, limit.most);
  if (!could_exceed(chunks, kind, lowest * kLeastFieldBytes)) return;
  std::array<uint64_t, 16> counts{};  // by field
  for (const Chunk& chunk : chunks) {
    if (chunk.header.kind != kind) continue;
    each_field(file.payload(chunk), [&](uint32_t field, std::string_view) {
      if (field < counts.size()) ++counts[field];
    });
    for (const ListLimit& limit : kListLimits)
      if (limit.kind == kind && counts[limit.field] > limit.most)
        throw Malformed(fmt::format("it is over the limit of {}", limit.what));
  }
}

}  // namespace

void FileLimits::add(const format::ChunkHeader& header) {
  const auto refuse = [&](const char* what) {
    throw Error(fmt::format(
        "{} is over the limit of {}; record it again, with a PAGESCOPE_MAX_SIZE if the run is long",
        file_.path(), what));
  };
  if (++chunks_ > kMaxChunks) refuse("4,194,304 chunks");
  if (header.kind == ChunkKind::commit && ++snapshots_ > kMaxSnapshots)
    refuse("1,048,576 snapshots");
  // A bigger one is never decompressed.
  if (header.raw_size <= format::kMaxChunkBytes) raw_bytes_ += header.raw_size;
  if (raw_bytes_ > kFreeExpansionBytes + kMaxExpansion * file_.size())
    throw Error(file_.path() +
                " would expand to over the limit of 32 MiB plus 8,192 times its size, which no "
                "recording does; record it again");
}

void check_snapshot_limits(const ChunkFile& file, const std::vector<Chunk>& chunks, uint64_t rss) {
  check_pages(file, chunks, rss);
  for (const ChunkKind kind : {ChunkKind::names, ChunkKind::holders, ChunkKind::sites,
                               ChunkKind::not_resident, ChunkKind::native})
    check_lists(file, chunks, kind);
}

void check_stack_limits(const ChunkFile& file, const std::vector<Chunk>& chunks) {
  check_lists(file, chunks, ChunkKind::stacks);
}

void check_record_limits(ChunkKind kind, std::string_view payload) {
  if (payload.size() <= kMaxAmounts * kLeastFieldBytes) return;  // that is the lowest limit
  const auto check_each = [&](uint32_t wanted, uint64_t most, const char* complaint) {
    each_field(payload, [&](uint32_t field, std::string_view bytes) {
      if (field == wanted) check_fields(bytes, most, complaint);
    });
  };
  constexpr const char* kDeepStack = "a stack is over the limit of 4,096 frames";
  constexpr const char* kLongLedger = "a ledger is over the limit of 1,024 entries";
  if (kind == ChunkKind::collections) {
    check_fields(payload, kMaxCollections, "a record is over the limit of 4,194,304 collections");
  } else if (kind == ChunkKind::other_processes) {
    check_fields(payload, kMaxSnapshots, "a record is over the limit of 1,048,576 processes");
  } else if (kind == ChunkKind::holders) {
    check_each(field_number(&format::Holders::sharers), kMaxAmounts,
               "a sample of shared memory is over the limit of 1,024 roots");
  } else if (kind == ChunkKind::sites) {
    check_each(field_number(&Sites::stacks), kMaxStackDepth, kDeepStack);
  } else if (kind == ChunkKind::stacks) {
    check_each(field_number(&Stacks::stacks), kMaxStackDepth, kDeepStack);
  } else if (kind == ChunkKind::time_stacks) {
    each_field(payload, [](uint32_t field, std::string_view bytes) {
      if (field != field_number(&format::TimeStacks::stacks)) return;
      check_fields(bytes, kMaxInTimeRecord, "a record is over the limit of 262,144 stacks");
      check_record_limits(ChunkKind::stacks, bytes);
    });
  } else if (kind == ChunkKind::time_samples) {
    check_fields(payload, kMaxInTimeRecord, "a record is over the limit of 262,144 samples");
  } else if (kind == ChunkKind::early_ledger) {
    check_each(field_number(&format::EarlyLedger::ledger), kMaxAmounts, kLongLedger);
  } else if (kind == ChunkKind::commit) {
    check_fields(payload, kMaxAmounts, "a commit is over the limit of 1,024 fields");
    check_each(field_number(&Commit::ledger), kMaxAmounts, kLongLedger);
    check_each(field_number(&Commit::heaps), kMaxAmounts,
               "a heap is over the limit of 1,024 fields");
    check_each(field_number(&Commit::compaction), kMaxAmounts,
               "a compaction is over the limit of 1,024 entries");
  }
}

}  // namespace pagescope
