// The container: a file header, then chunks that are checksummed and compressed one by one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"

namespace pagescope::format {

// As in PNG, the line ends and the high bit show a file that was copied as text.
constexpr std::string_view kMagic{"\x89PGS\r\n\x1a\n", 8};
constexpr uint32_t kVersion = 2;
constexpr size_t kFileHeaderSize = 16;
constexpr size_t kChunkHeaderSize = 24;

constexpr uint32_t kMaxChunkBytes = 64U << 20;  // stored or decompressed
constexpr size_t kMaxNameBytes = 64U << 10;

// Bytes that break the format. The message names what is wrong, but not the file.
struct Malformed : Error {
  using Error::Error;
};

enum class ChunkKind : uint32_t {
  process = 1,  // first in the file
  end = 2,      // last in a file that was closed in good order
  commit = 3,   // last of its snapshot
  names = 4,
  pages = 5,
  holders = 6,
  sites = 7,
  collections = 8,
  early_ledger = 9,
  notice = 10,
  listener = 11,  // never in a capture
  ending = 12,
  other_processes = 13,
  not_resident = 14,
  stacks = 15,
  native = 16,
  time_samples = 17,
  time_stacks = 18,
};

struct ChunkHeader {
  ChunkKind kind{};
  uint32_t snapshot = 0;  // ties a snapshot's chunks together; 0 outside any
  uint32_t stored_size = 0;
  uint32_t raw_size = 0;
  uint32_t checksum = 0;  // of the stored bytes
};

std::string encode_file_header();
// The version of a header of kFileHeaderSize bytes, or nothing if its checksum fails.
std::optional<uint32_t> decode_file_header(std::string_view bytes);

// A whole chunk: its header, then `payload` compressed.
std::string encode_chunk(ChunkKind kind, uint32_t snapshot, std::string_view payload);
// Nothing if the kChunkHeaderSize bytes fail their checksum.
std::optional<ChunkHeader> decode_chunk_header(std::string_view bytes);
// Throws Malformed.
std::string decode_chunk_payload(const ChunkHeader& header, std::string_view stored);

}  // namespace pagescope::format
