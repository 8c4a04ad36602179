// The capture file. Chunks from any thread are appended whole, behind one mutex.
#pragma once

#include <sys/stat.h>

#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "recorder/descriptor.h"
#include "recorder/failure.h"
#include "recorder/thinning.h"

namespace pagescope::gc {

// Another process is writing to that path.
struct PathInUse : Failure {
  using Failure::Failure;
};

enum class Publish {
  as_written,  // others can read the file while it grows
  when_whole,  // what was at the path stays until close()
};

class Writer {
 public:
  // Replaces an older capture, but refuses to replace any other file.
  Writer(const std::string& path, Publish publish);
  ~Writer();

  void append(std::string_view chunk);
  // Appends the last chunk, and puts a draft in its place. Appending after this throws.
  void close(std::string_view last_chunk);
  void remove();
  // Takes back the chunks of a snapshot that will never be finished, if they are the last.
  void drop_unfinished();
  // In a forked child: lets go of the parent's file, and takes no lock.
  void abandon() { file_ = Descriptor(); }

  // If `more` bytes would take the file past `max_size`, thins it. The thinner copy replaces it in
  // one step, so a kill at any moment leaves one or the other. Returns the snapshots dropped, or
  // nothing if it did not have to.
  std::optional<uint64_t> make_room(uint64_t more, uint64_t max_size, uint32_t precious);

  const std::string& path() const { return path_; }

 private:
  void append_locked(std::string_view chunk);
  std::vector<StoredChunk> list_chunks() const;
  std::string read_at(uint64_t offset, size_t size) const;

  std::mutex mutex_;
  std::string path_;
  std::string draft_path_;
  Descriptor file_;
  bool is_regular_ = true;
  const pid_t owner_;
  uint64_t size_ = 0;
};

}  // namespace pagescope::gc
