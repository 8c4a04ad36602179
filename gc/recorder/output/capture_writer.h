// One process's file of snapshots. A thread of its own compresses and writes, so only the calls
// that say so wait for the disk.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "format/chunk.h"
#include "format/events.h"
#include "format/trigger.h"
#include "recorder/memory/address_map.h"
#include "recorder/output/capture_file.h"
#include "recorder/output/string_table.h"
#include "recorder/output/write_queue.h"

namespace pagescope::gc {

struct RuntimeName {
  std::string name;
  std::string version;
};

// How much of one store of stacks a capture has so far.
struct WrittenStacks {
  // A capture takes its stacks from the first store that asks, and from no other.
  bool claim_for(uint64_t store) {
    uint64_t owner = 0;
    return source.compare_exchange_strong(owner, store) || owner == store;
  }

  std::atomic<uint64_t> source = 0;
  uint32_t frames = 0, stacks = 0;
  AddressMap<uint32_t> frame_numbers;  // a frame that this forgets is merely listed again
};

class CaptureWriter {
 public:
  CaptureWriter(const std::string& path, const RuntimeName& runtime, Publish publish);
  // Closes the file in good order, if close() has not.
  ~CaptureWriter();

  // Set these before the first chunk. `handler` is called on the writer's thread.
  void set_max_size(uint64_t bytes);
  void on_failure(std::function<void(const char* reason)> handler);

  // The next four throw if the file has failed, or has been closed.
  // Returns false, and drops the chunk, if the disk is too far behind.
  bool offer(format::ChunkKind kind, uint32_t snapshot, std::string payload);
  // For a record outside any snapshot. If it is dropped, the capture will say so.
  void add_record(format::ChunkKind kind, std::string payload);
  // Tells the reader of something that the capture lacks.
  void note(const std::string& sentence);
  // Waits until all so far is written.
  void flush();

  // Tells the reader why the capture stops here.
  void end_with(const format::Ending& ending);
  // Runs `action` on the writer's thread, once all so far is written.
  void when_written(std::function<void()> action);
  // Neither waits. Follow them with wait().
  void begin_closing();
  void remove();
  // Waits until all so far is done, or the disk has stalled. It does not throw.
  void wait() noexcept;
  // Waits, and throws if the file is not whole.
  void close();
  // In a forked child: lets go of the parent's file, and takes no lock.
  void abandon();

  // For SnapshotWriter.
  uint32_t next_snapshot_number() { return ++snapshots_; }
  void committed(uint32_t snapshot, format::Trigger trigger);
  void withdraw(uint32_t snapshot, size_t chunks);
  void count_dropped_snapshot();
  StringTable& names() { return names_; }

  // Whether it has a snapshot that was not triggered by one of the program's own collections.
  bool has_requested_snapshot() const { return has_requested_snapshot_; }
  uint64_t elapsed_us() const;
  const std::string& path() const;

  WrittenStacks stacks;

 private:
  struct Output;  // what the writer's thread works with

  bool is_forked() const;
  void require_working() const;

  const std::shared_ptr<Output> output_;
  WriteQueue queue_;
  StringTable names_;
  const Publish publish_;
  const pid_t owner_;
  std::atomic<uint32_t> snapshots_ = 0;
  std::atomic<bool> has_requested_snapshot_ = false, is_closing_ = false;
};

}  // namespace pagescope::gc
