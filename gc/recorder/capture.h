// One process's file of snapshots.
#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "format/chunk.h"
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

  void write(format::ChunkKind kind, uint32_t snapshot, std::string_view payload);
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
  bool closed_ = false;
};

std::string host_name();

}  // namespace pagescope::gc
