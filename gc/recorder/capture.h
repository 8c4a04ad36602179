// One process's file of snapshots.
#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "format/chunk.h"
#include "format/events.h"
#include "recorder/string_table.h"
#include "recorder/writer.h"

namespace pagescope::gc {

struct RuntimeName {
  std::string name;
  std::string version;
};

class Capture {
 public:
  Capture(const std::string& path, const RuntimeName& runtime, Publish publish);
  // Closes the file in good order, if close() has not.
  ~Capture();
  void close();
  void remove() { writer_.remove(); }
  void abandon() { writer_.abandon(); }
  void set_max_size(uint64_t bytes) { max_size_ = bytes; }

  void write(format::ChunkKind kind, uint32_t snapshot, std::string_view payload);
  // Tells the reader of something that the capture lacks.
  void note(const std::string& sentence);
  // Tells the reader why the capture stops here.
  void end_with(const format::Ending& ending);
  void committed(uint32_t snapshot, std::string_view trigger);
  // Whether it has one that did not come from merely riding along with the collector.
  bool has_requested_snapshot() const { return has_requested_snapshot_; }
  uint32_t next_snapshot_number() { return ++snapshots_; }
  uint64_t elapsed_us() const;
  StringTable& names() { return names_; }
  const std::string& path() const { return writer_.path(); }

 private:
  Writer writer_;
  StringTable names_;
  const Publish publish_;
  const std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::atomic<uint32_t> snapshots_ = 0;
  std::atomic<uint32_t> last_peak_ = 0;
  std::atomic<bool> has_requested_snapshot_ = false;
  std::atomic<uint64_t> dropped_snapshots_ = 0;
  uint64_t max_size_ = UINT64_MAX;
};

std::string host_name();

}  // namespace pagescope::gc
