// A capture on disk. Opening it reads only chunk headers and the start of each commit.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "capture/chunk_file.h"
#include "format/events.h"
#include "format/records.h"
#include "model/context.h"
#include "model/snapshot.h"

namespace pagescope {

struct SnapshotEntry {
  format::Commit commit;
  std::vector<Chunk> chunks;
  std::optional<std::string> damage;  // as far as the index shows; a damaged one keeps its number
};

// What a capture says between its snapshots, in the order of writing.
template <class Record>
struct Events {
  std::vector<Record> records;
  std::optional<std::string> damage;  // a sentence, if some could not be read
};

// Everything here throws Error on bad input.
class Capture {
 public:
  explicit Capture(std::string path);

  const std::string& path() const { return file_.path(); }
  const ChunkFile& file() const { return file_; }
  const format::Process& process() const { return process_; }
  // In the order of their commits, which is how users number them.
  // This decodes every commit, so prefer the next three where they will do.
  const std::vector<SnapshotEntry>& snapshots() const;
  size_t snapshot_count() const { return snapshots_.size(); }
  const SnapshotEntry& snapshot(size_t index) const;
  // The last undamaged snapshot that was taken for the peak, up to and including `index`.
  std::optional<size_t> last_peak_up_to(size_t index) const;
  // Why the index stops short of an orderly end, as a sentence that names the file.
  const std::optional<std::string>& bad_ending() const { return bad_ending_; }

  // It has no end yet, and its process still holds it.
  bool is_still_recording() const { return is_still_recording_; }
  // Where the last whole chunk that is not the `end` stops, and whether an `end` follows it.
  uint64_t end_of_contents() const { return end_of_contents_; }
  bool is_closed() const { return is_closed_; }
  // The bad ending is damage, and more may follow it.
  bool has_damaged_index() const { return has_damaged_index_; }
  // `death` is set if the program ran out of memory, and `failure` if the profiler failed.
  const std::optional<format::Ending>& death() const { return death_; }
  const std::optional<format::Ending>& failure() const { return failure_; }

  // `wanted` if there is such a snapshot. By default the last exact one, else the last; or if the
  // program ran out of memory, the one that best shows why.
  size_t choose(std::optional<size_t> wanted = std::nullopt) const;
  // The last snapshot taken for the peak, else the one with the highest RSS.
  size_t choose_peak() const;
  // What someone who looks at that snapshot should know about the rest of the file.
  // `chosen` is empty if there is no snapshot to look at.
  std::vector<std::string> warnings(std::optional<size_t> chosen) const;
  SnapshotOrigin origin(size_t index) const;
  // Without an index, for a capture that has no snapshot.
  SnapshotContext context(std::optional<size_t> index) const;
  Snapshot load(size_t index, Detail detail = Detail::tallies) const;

  // Each call decodes them anew.
  Events<format::Collection> collections() const;
  std::optional<format::EarlyLedger> last_early_ledger() const;  // that can be read
  Events<format::Notice> notices() const;
  std::vector<format::OtherProcess> other_processes() const;

  // Those of one kind that are in no snapshot.
  std::vector<Chunk> loose_chunks(format::ChunkKind kind) const;

  // Reads every chunk, and returns a sentence for each fault.
  std::vector<std::string> verify() const;

 private:
  void read_index();
  void read_endings();
  std::optional<size_t> choose_before_death() const;
  void add_snapshot(const Chunk& commit, std::vector<Chunk> chunks);
  Snapshot decode(const SnapshotEntry& entry, Detail detail) const;
  void add_sites(Snapshot& snapshot, std::vector<format::Sites> sites) const;
  template <class Record>
  Events<Record> events(format::ChunkKind kind, const char* what) const;
  std::optional<std::string> damage_to_early_ledgers() const;
  std::string describe_damage(size_t index, const std::string& cause) const;

  ChunkFile file_;
  format::Process process_;
  // An entry's commit is empty but for its trigger until snapshot() has decoded the rest.
  mutable std::vector<SnapshotEntry> snapshots_;
  mutable std::vector<std::optional<Chunk>> undecoded_commits_;  // one for each entry
  std::vector<Chunk> loose_chunks_;                              // outside any complete snapshot
  std::optional<std::string> bad_ending_;
  std::optional<format::Ending> death_, failure_;
  uint64_t end_of_contents_ = 0;
  bool is_closed_ = false, is_still_recording_ = false, has_damaged_index_ = false;
};

}  // namespace pagescope
