// Random access to the chunks of a capture.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "format/chunk.h"

namespace pagescope {

struct Chunk {
  uint64_t offset = 0;  // of its header
  format::ChunkHeader header;
};

inline uint64_t end_of(const Chunk& chunk) {
  return chunk.offset + format::kChunkHeaderSize + chunk.header.stored_size;
}

class ChunkFile {
 public:
  // Throws Error unless the file starts like a capture of a version that we read.
  explicit ChunkFile(std::string path);

  const std::string& path() const { return path_; }
  // As it was on opening: the file may still be growing.
  uint64_t size() const { return size_; }

  // Whether the recorder held its lock on the file just before that.
  bool was_locked() const { return was_locked_; }

  // Nothing if the file ends before the chunk does. Both throw format::Malformed.
  std::optional<Chunk> chunk_at(uint64_t offset) const;
  std::string payload(const Chunk& chunk) const;

  // The size of all the payloads so far, of every file. Any thread may ask.
  static uint64_t bytes_decoded();

 private:
  void check_file_header() const;
  // Fewer bytes at the end of the file. They last until the next call.
  std::string_view read(uint64_t offset, size_t count) const;

  std::string path_;
  std::unique_ptr<FILE, int (*)(FILE*)> file_{nullptr, std::fclose};
  uint64_t size_ = 0;
  bool was_locked_ = false;
  mutable std::string window_;  // the bytes that were read last
  mutable uint64_t window_offset_ = 0;
};

}  // namespace pagescope
