#include "capture/capture.h"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <utility>

#include "capture/limits.h"
#include "runtimes/profile.h"

namespace pagescope {

using format::ChunkKind;
using format::Malformed;

namespace {

// The first fields of format::Commit. Its ledger takes many times longer to decode.
struct CommitStart {
  uint32_t chunks = 0;
  std::string trigger;

  template <class Self, class Visit>
  static void fields(Self& self, Visit&& visit) {
    visit(1, self.chunks);
    visit(2, self.trigger);
  }
};

void check_sum(const format::Ledger& ledger) {
  uint64_t sum = 0;
  bool overflows = false;
  for (const format::Amount& part : ledger.parts)
    overflows |= __builtin_add_overflow(sum, part.value, &sum);
  if (overflows || sum != ledger.rss) throw Malformed("its ledger does not add up to its RSS");
}

void settle_heaps(format::Commit& commit, const format::Process& process) {
  if (commit.heaps.empty()) {
    const RuntimeProfile* profile = profile_of(process);
    const auto implied = profile ? profile->implied_heap(commit, process) : std::nullopt;
    commit.heaps = {implied.value_or(format::HeapTraits{"the collector's heap"})};
  }
  for (const format::HeapTraits& heap : commit.heaps)
    if (std::max(heap.page_size, heap.largest_page_size) > format::kMaxPageBytes)
      throw Malformed("a heap has an impossible size of page");
}

template <class Record>
Record decode_event(std::string_view payload) {
  Record record = format::decode<Record>(payload);
  if constexpr (std::is_same_v<Record, format::EarlyLedger>) check_sum(record.ledger);
  return record;
}

struct Headers {
  std::deque<Chunk> chunks;
  std::optional<std::string> fault;  // of what follows them
};

// No payload is read until the whole file is known to be within the limits.
Headers read_headers(const ChunkFile& file) {
  Headers headers;
  FileLimits limits(file);
  uint64_t offset = format::kFileHeaderSize;
  try {
    while (const std::optional<Chunk> chunk = file.chunk_at(offset)) {
      limits.add(chunk->header);
      headers.chunks.push_back(*chunk);
      offset = end_of(*chunk);
      if (chunk->header.kind != ChunkKind::end) continue;
      if (offset < file.size()) headers.fault = "bytes follow the end of the capture";
      break;
    }
  } catch (const Malformed& cause) {
    headers.fault = cause.what();
  }
  return headers;
}

}  // namespace

Capture::Capture(std::string path) : file_(std::move(path)) {
  read_index();
  read_endings();
}

void Capture::read_index() {
  const Headers headers = read_headers(file_);
  std::map<uint32_t, std::vector<Chunk>> uncommitted;
  uint64_t offset = format::kFileHeaderSize;
  try {
    for (const Chunk& chunk : headers.chunks) {
      const ChunkKind kind = chunk.header.kind;
      if ((kind == ChunkKind::process) != (offset == format::kFileHeaderSize))
        throw Malformed("the record of the process is out of place");
      std::vector<Chunk>& siblings = uncommitted[chunk.header.snapshot];
      if (kind == ChunkKind::process) {
        process_ = format::decode<format::Process>(file_.payload(chunk));
      } else if (kind == ChunkKind::commit) {
        add_snapshot(chunk, std::move(siblings));
        uncommitted.erase(chunk.header.snapshot);
      } else {
        siblings.push_back(chunk);
        is_closed_ = kind == ChunkKind::end;
      }
      offset = end_of(chunk);
      if (!is_closed_) end_of_contents_ = offset;
    }
    if (headers.fault) throw Malformed(*headers.fault);
  } catch (const Malformed& cause) {
    has_damaged_index_ = true;
    bad_ending_ = fmt::format("{} is damaged at byte {} ({})", path(), offset, cause.what());
  }

  bool inside_snapshot = offset < file_.size();
  for (const auto& [number, chunks] : uncommitted) {
    inside_snapshot |= number != 0 && !chunks.empty();
    loose_chunks_.insert(loose_chunks_.end(), chunks.begin(), chunks.end());
  }
  if (is_closed_ || bad_ending_) return;
  is_still_recording_ = file_.was_locked();
  if (is_still_recording_)
    bad_ending_ = path() + " is still being recorded";
  else if (inside_snapshot)
    bad_ending_ = fmt::format("{} ends in the middle of snapshot {} (was the process killed?)",
                              path(), snapshots_.size());
  else
    bad_ending_ = path() + " was cut short (was the process killed?)";
}

void Capture::read_endings() {
  for (const format::Ending& ending : events<format::Ending>(ChunkKind::ending, "").records) {
    if (ending.kind == format::Ending::kFailed) failure_ = ending;
    if (ending.kind == format::Ending::kOutOfMemory || ending.kind == format::Ending::kKilled)
      death_ = ending;
  }
}

void Capture::add_snapshot(const Chunk& commit, std::vector<Chunk> chunks) {
  SnapshotEntry& entry = snapshots_.emplace_back();
  entry.chunks = std::move(chunks);
  undecoded_commits_.emplace_back();
  try {
    CommitStart start = format::decode<CommitStart>(file_.payload(commit));
    undecoded_commits_.back() = commit;
    entry.commit.trigger = std::move(start.trigger);
    if (start.chunks != entry.chunks.size())
      entry.damage =
          fmt::format("it has {} chunks in place of {}", entry.chunks.size(), start.chunks);
  } catch (const Malformed& cause) {
    entry.damage = cause.what();
  }
}

const SnapshotEntry& Capture::snapshot(size_t index) const {
  SnapshotEntry& entry = snapshots_.at(index);
  std::optional<Chunk>& commit = undecoded_commits_[index];
  try {
    if (commit) entry.commit = format::decode<format::Commit>(file_.payload(*commit));
    if (commit && entry.commit.ledger) check_sum(*entry.commit.ledger);
    if (commit) settle_heaps(entry.commit, process_);
  } catch (const Malformed& cause) {
    entry.commit = {};
    entry.damage = cause.what();
  }
  commit.reset();
  return entry;
}

const std::vector<SnapshotEntry>& Capture::snapshots() const {
  for (size_t index = 0; index < snapshots_.size(); ++index) snapshot(index);
  return snapshots_;
}

SnapshotOrigin Capture::origin(size_t index) const {
  return {path(), process_, index, snapshot(index).commit};
}

SnapshotContext Capture::context(std::optional<size_t> index) const {
  return {index ? origin(*index) : SnapshotOrigin{path(), process_, 0, {}},
          snapshot_count(),
          warnings(index),
          death_,
          failure_,
          other_processes()};
}

std::vector<Chunk> Capture::loose_chunks(ChunkKind kind) const {
  std::vector<Chunk> chunks;
  for (const Chunk& chunk : loose_chunks_)
    if (chunk.header.kind == kind && chunk.header.snapshot == 0) chunks.push_back(chunk);
  return chunks;
}

template <class Record>
Events<Record> Capture::events(ChunkKind kind, const char* what) const {
  Events<Record> events;
  for (const Chunk& chunk : loose_chunks(kind)) {
    try {
      events.records.push_back(decode_event<Record>(file_.payload(chunk)));
    } catch (const Malformed& cause) {
      if (events.damage) continue;
      events.damage = fmt::format("{} is damaged at byte {} ({}), so some {} are left out", path(),
                                  chunk.offset, cause.what(), what);
    }
  }
  return events;
}

Events<format::Collection> Capture::collections() const {
  const auto batches = events<format::Collections>(ChunkKind::collections, "collections");
  Events<format::Collection> all{{}, batches.damage};
  for (const format::Collections& batch : batches.records)
    all.records.insert(all.records.end(), batch.collections.begin(), batch.collections.end());
  return all;
}

std::optional<format::EarlyLedger> Capture::last_early_ledger() const {
  for (auto chunk = loose_chunks_.rbegin(); chunk != loose_chunks_.rend(); ++chunk) {
    if (chunk->header.kind != ChunkKind::early_ledger || chunk->header.snapshot != 0) continue;
    try {
      return decode_event<format::EarlyLedger>(file_.payload(*chunk));
    } catch (const Malformed&) {
      continue;  // warnings() tells of it
    }
  }
  return std::nullopt;
}

std::optional<std::string> Capture::damage_to_early_ledgers() const {
  return events<format::EarlyLedger>(ChunkKind::early_ledger, "ledgers").damage;
}

Events<format::Notice> Capture::notices() const {
  return events<format::Notice>(ChunkKind::notice, "notices");
}

std::vector<format::OtherProcess> Capture::other_processes() const {
  const auto lists = events<format::OtherProcesses>(ChunkKind::other_processes, "").records;
  return lists.empty() ? std::vector<format::OtherProcess>() : lists.back().processes;
}

std::vector<std::string> Capture::verify() const {
  std::vector<std::string> faults;
  for (size_t index = 0; index < snapshots_.size(); ++index) {
    try {
      // Decoding alone would pass over the kinds of chunk that we do not know.
      for (const Chunk& chunk : snapshots_[index].chunks) file_.payload(chunk);
      for (const std::string& fault : decode(snapshot(index), Detail::tallies).warnings)
        if (faults.empty() || faults.back() != fault) faults.push_back(fault);
    } catch (const Malformed& cause) {
      faults.push_back(describe_damage(index, cause.what()));
    }
  }
  for (const Chunk& chunk : loose_chunks_) {
    try {
      const std::string payload = file_.payload(chunk);
      if (chunk.header.kind == ChunkKind::early_ledger) decode_event<format::EarlyLedger>(payload);
    } catch (const Malformed& cause) {
      faults.push_back(
          fmt::format("{} is damaged at byte {} ({})", path(), chunk.offset, cause.what()));
    }
  }
  if (bad_ending_) faults.push_back(*bad_ending_);
  return faults;
}

std::string Capture::describe_damage(size_t index, const std::string& cause) const {
  return fmt::format("snapshot {} of {} is damaged ({})", index, path(), cause);
}

}  // namespace pagescope
