// The capture file, to which chunks are appended whole. One thread at a time may use it.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <string_view>

#include "base/descriptor.h"
#include "base/temporary_file.h"
#include "recorder/guard.h"
#include "recorder/output/size_cap.h"

namespace pagescope::gc {

// Another process is writing to that path.
struct PathInUse : Error {
  using Error::Error;
};

enum class Publish {
  as_written,  // others can read the file while it grows
  when_whole,  // what was at the path stays until close()
};

class CaptureFile {
 public:
  // Replaces an older capture, but refuses to replace any other file.
  CaptureFile(const std::string& path, Publish publish);

  void append(std::string_view chunk);
  // Appends the last chunk, and moves the draft, if any, to the path. Appending after this throws.
  void close(std::string_view last_chunk);
  void remove();
  // Takes back the chunks of a snapshot that will never be finished, if they are the last.
  void drop_unfinished();
  // In a forked child: lets go of the parent's file.
  void abandon() { file_ = Descriptor(); }

  // If `more` bytes would take the file past its cap, drops older snapshots. The smaller copy
  // replaces it in one step, so a kill at any moment leaves one or the other. Returns the snapshots
  // dropped, or nothing if it did not have to.
  std::optional<uint64_t> make_room(uint64_t more, const SizeCap& cap);

  const std::string& path() const { return path_; }

 private:
  int descriptor() const { return draft_ ? draft_->descriptor() : file_.get(); }
  std::vector<StoredChunk> list_chunks() const;
  std::string read_at(uint64_t offset, size_t size) const;

  std::string path_;
  Descriptor file_;
  std::optional<TemporaryFile> draft_;  // written in place of `file_`, until close()
  bool is_regular_ = true;
  uint64_t size_ = 0;
};

}  // namespace pagescope::gc
