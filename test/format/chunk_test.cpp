#include "format/chunk.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace pagescope::format {
namespace {

std::string with_bit_flipped(std::string bytes, size_t bit) {
  bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ 1 << bit % 8);
  return bytes;
}

ChunkHeader header_of(const std::string& chunk) {
  return decode_chunk_header(chunk.substr(0, kChunkHeaderSize)).value();
}

RC_GTEST_PROP(Chunk, AnyKindAndPayloadRoundTrip,
              (uint32_t kind, uint32_t snapshot, const std::string& payload)) {
  const std::string chunk = encode_chunk(ChunkKind{kind}, snapshot, payload);
  const ChunkHeader header = header_of(chunk);
  RC_ASSERT(static_cast<uint32_t>(header.kind) == kind);
  RC_ASSERT(header.snapshot == snapshot);
  RC_ASSERT(kChunkHeaderSize + header.stored_size == chunk.size());
  RC_ASSERT(decode_chunk_payload(header, chunk.substr(kChunkHeaderSize)) == payload);
}

TEST(Chunk, EveryFlippedBitIsNoticed) {
  const std::string chunk = encode_chunk(ChunkKind::names, 1, "Main.Order and Main.Order");
  const std::string header = chunk.substr(0, kChunkHeaderSize);
  const std::string stored = chunk.substr(kChunkHeaderSize);
  for (size_t bit = 0; bit < header.size() * 8; ++bit)
    EXPECT_FALSE(decode_chunk_header(with_bit_flipped(header, bit))) << bit;
  for (size_t bit = 0; bit < stored.size() * 8; ++bit)
    EXPECT_THROW(decode_chunk_payload(header_of(chunk), with_bit_flipped(stored, bit)), Malformed);
}

TEST(Chunk, AWrongOrHugeStatedSizeIsMalformed) {
  const std::string chunk = encode_chunk(ChunkKind::pages, 1, "12345");
  ChunkHeader header = header_of(chunk);
  for (const uint32_t size : {4U, 6U, UINT32_MAX}) {
    header.raw_size = size;
    EXPECT_THROW(decode_chunk_payload(header, chunk.substr(kChunkHeaderSize)), Malformed) << size;
  }
}

TEST(FileHeader, GivesItsVersionUnlessABitIsFlipped) {
  const std::string header = encode_file_header();
  EXPECT_EQ(decode_file_header(header), kVersion);
  for (size_t bit = 0; bit < header.size() * 8; ++bit)
    EXPECT_FALSE(decode_file_header(with_bit_flipped(header, bit))) << bit;
}

}  // namespace
}  // namespace pagescope::format
