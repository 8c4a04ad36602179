#include "capture/capture.h"

#include <fmt/core.h>

#include <deque>
#include <map>
#include <utility>

#include "capture/attribution.h"
#include "capture/errors.h"
#include "capture/limits.h"
#include "capture/repeated_text.h"
#include "capture/snapshot_builder.h"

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

// Decoding it only checks a record.
struct AnyRecord {
  template <class Self, class Visit>
  static void fields(Self& /*self*/, Visit&& /*visit*/) {}
};

template <class Record>
std::vector<Record> records_of(const ChunkFile& file, const SnapshotEntry& entry, ChunkKind kind) {
  std::vector<Record> records;
  for (const Chunk& chunk : entry.chunks)
    if (chunk.header.kind == kind) records.push_back(format::decode<Record>(file.payload(chunk)));
  return records;
}

void add_latest(const Events<format::Notice>& notices, std::vector<std::string>& warnings) {
  constexpr size_t kMostNotices = 3;
  if (notices.damage) warnings.push_back(*notices.damage);
  const size_t count = notices.records.size();
  const size_t earlier = count > kMostNotices ? count - kMostNotices : 0;
  for (size_t i = earlier; i < count; ++i) warnings.push_back(notices.records[i].text);
  if (earlier)
    warnings.push_back(
        fmt::format("the capture has {} earlier notice{} too", earlier, earlier == 1 ? "" : "s"));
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

Capture::Capture(std::string path) : file_(std::move(path)) { read_index(); }

void Capture::read_index() {
  const Headers headers = read_headers(file_);
  std::map<uint32_t, std::vector<Chunk>> uncommitted;
  uint64_t offset = format::kFileHeaderSize;
  bool closed = false;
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
        closed = kind == ChunkKind::end;
      }
      offset = end_of(chunk);
    }
    if (headers.fault) throw Malformed(*headers.fault);
  } catch (const Malformed& cause) {
    bad_ending_ = fmt::format("{} is damaged at byte {} ({})", path(), offset, cause.what());
  }

  bool inside_snapshot = offset < file_.size();
  for (const auto& [number, chunks] : uncommitted) {
    inside_snapshot |= number != 0 && !chunks.empty();
    loose_chunks_.insert(loose_chunks_.end(), chunks.begin(), chunks.end());
  }
  if (closed || bad_ending_) return;
  bad_ending_ = inside_snapshot
                    ? fmt::format("{} ends in the middle of snapshot {} (was the process killed?)",
                                  path(), snapshots_.size())
                    : path() + " was cut short (was the process killed, or is it still running?)";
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

std::optional<size_t> Capture::last_peak_up_to(size_t index) const {
  for (++index; index-- > 0;)
    if (snapshots_.at(index).commit.trigger == "peak" && !snapshot(index).damage) return index;
  return std::nullopt;
}

size_t Capture::choose(std::optional<size_t> wanted) const {
  if (snapshots_.empty()) {
    if (bad_ending_) throw Damaged(*bad_ending_ + "; it has no complete snapshot");
    throw Error(path() + " has no snapshot: profiling ended before one was taken");
  }
  const size_t last = snapshots_.size() - 1;
  if (wanted && *wanted > last)
    throw Error(fmt::format("{} has no snapshot {}; choose from 0 to {}", path(), *wanted, last));
  if (wanted) return *wanted;
  std::optional<size_t> last_inexact;
  for (size_t index = snapshots_.size(); index-- > 0;) {
    if (snapshot(index).damage) continue;
    if (snapshot(index).commit.exact) return index;
    if (!last_inexact) last_inexact = index;
  }
  return last_inexact.value_or(last);
}

size_t Capture::choose_peak() const {
  size_t highest = choose();
  if (const auto peak = last_peak_up_to(snapshots_.size() - 1)) return *peak;
  for (size_t index = snapshots_.size(); index-- > 0;) {
    const SnapshotEntry& entry = snapshot(index);
    if (!entry.damage && entry.commit.rss > snapshot(highest).commit.rss) highest = index;
  }
  return highest;
}

std::vector<std::string> Capture::warnings(std::optional<size_t> chosen) const {
  std::vector<std::string> warnings;
  for (size_t index = 0; index < snapshots_.size(); ++index)
    if (const auto& damage = snapshots_[index].damage)
      warnings.push_back(describe_damage(index, *damage));
  if (bad_ending_) warnings.push_back(*bad_ending_);
  if (chosen)
    for (std::string& warning : warnings)
      warning += fmt::format("; reporting snapshot {}", *chosen);
  if (const auto damage = events<AnyRecord>(ChunkKind::early_ledger, "ledgers").damage)
    warnings.push_back(*damage);
  add_latest(notices(), warnings);
  return warnings;
}

Snapshot Capture::load(size_t index, Detail detail) const {
  try {
    return decode(snapshot(index), detail);
  } catch (const Malformed& cause) {
    throw Damaged(describe_damage(index, cause.what()) + (snapshots_.size() > 1
                                                              ? "; choose another with --snapshot"
                                                              : "; copy or record it again"));
  }
}

Snapshot Capture::decode(const SnapshotEntry& entry, Detail detail) const {
  if (entry.damage) throw Malformed(*entry.damage);
  check_snapshot_limits(file_, entry.chunks);
  TypeTable types;
  for (const format::Names& record : records_of<format::Names>(file_, entry, ChunkKind::names))
    for (const format::Name& name : record.names) types.define(name.id, name.text);
  SnapshotBuilder builder(std::move(types), detail);
  for (const Chunk& chunk : entry.chunks) {
    if (chunk.header.kind != ChunkKind::pages) continue;
    const std::string payload = file_.payload(chunk);
    for (format::PageDecoder pages(payload); !pages.done();) builder.add(pages.next());
  }
  Snapshot snapshot = std::move(builder).finish();
  attach_holders(snapshot, records_of<format::Holders>(file_, entry, ChunkKind::holders));
  attach_sites(snapshot, records_of<format::Sites>(file_, entry, ChunkKind::sites));
  check_repeated_text(snapshot);
  return snapshot;
}

template <class Record>
Events<Record> Capture::events(ChunkKind kind, const char* what) const {
  Events<Record> events;
  for (const Chunk& chunk : loose_chunks_) {
    if (chunk.header.kind != kind || chunk.header.snapshot != 0) continue;
    try {
      events.records.push_back(format::decode<Record>(file_.payload(chunk)));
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
      return format::decode<format::EarlyLedger>(file_.payload(*chunk));
    } catch (const Malformed&) {
      continue;  // warnings() tells of it
    }
  }
  return std::nullopt;
}

Events<format::Notice> Capture::notices() const {
  return events<format::Notice>(ChunkKind::notice, "notices");
}

std::vector<std::string> Capture::verify() const {
  std::vector<std::string> faults;
  for (size_t index = 0; index < snapshots_.size(); ++index) {
    try {
      // Decoding alone would pass over the kinds of chunk that we do not know.
      for (const Chunk& chunk : snapshots_[index].chunks) file_.payload(chunk);
      decode(snapshot(index), Detail::tallies);
    } catch (const Malformed& cause) {
      faults.push_back(describe_damage(index, cause.what()));
    }
  }
  for (const Chunk& chunk : loose_chunks_) {
    try {
      file_.payload(chunk);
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
