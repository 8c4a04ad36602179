#include "format/chunk.h"

#define XXH_INLINE_ALL
#include <xxhash.h>
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include <cstring>
#include <memory>

namespace pagescope::format {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "headers are copied as they lie");
static_assert(sizeof(ChunkHeader) + sizeof(uint32_t) == kChunkHeaderSize);

// On pages of types at random, level 3 takes longer than the walk, for no smaller a file.
constexpr int kCompressionLevel = 1;
// A reader opens every commit and early ledger. A negative level leaves out Huffman coding, whose
// table takes ten times as long as the rest of such a record and saves a few bytes.
constexpr int kQuickToReadLevel = -1;

uint32_t checksum(std::string_view bytes) { return XXH32(bytes.data(), bytes.size(), 0); }

template <class T>
void append(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class T>
T load(std::string_view bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

bool ends_with_its_checksum(std::string_view bytes) {
  const size_t body = bytes.size() - sizeof(uint32_t);
  return load<uint32_t>(bytes, body) == checksum(bytes.substr(0, body));
}

// Leaves room for a chunk's header in front. zstd's working memory comes from operator new, which
// the recorder keeps off the host's heap.
std::string compress(std::string_view payload, int level) {
  const size_t room = ZSTD_estimateCCtxSize_usingCParams(ZSTD_getCParams(level, payload.size(), 0));
  const std::unique_ptr<char[]> workspace(new char[room]);
  std::string chunk(kChunkHeaderSize + ZSTD_compressBound(payload.size()), '\0');
  const size_t size =
      ZSTD_compressCCtx(ZSTD_initStaticCCtx(workspace.get(), room), &chunk[kChunkHeaderSize],
                        chunk.size() - kChunkHeaderSize, payload.data(), payload.size(), level);
  if (ZSTD_isError(size))
    throw Error(std::string("cannot compress a chunk: ") + ZSTD_getErrorName(size));
  chunk.resize(kChunkHeaderSize + size);
  return chunk;
}

}  // namespace

std::string encode_file_header() {
  std::string bytes(kMagic);
  append(bytes, kVersion);
  append(bytes, checksum(bytes));
  return bytes;
}

std::optional<uint32_t> decode_file_header(std::string_view bytes) {
  if (bytes.size() != kFileHeaderSize || !ends_with_its_checksum(bytes)) return std::nullopt;
  return load<uint32_t>(bytes, kMagic.size());
}

std::string encode_chunk(ChunkKind kind, uint32_t snapshot, std::string_view payload) {
  const bool always_read = kind == ChunkKind::commit || kind == ChunkKind::early_ledger;
  std::string chunk = compress(payload, always_read ? kQuickToReadLevel : kCompressionLevel);
  const std::string_view stored = std::string_view(chunk).substr(kChunkHeaderSize);
  if (payload.size() > kMaxChunkBytes || stored.size() > kMaxChunkBytes)
    throw Error("a chunk is over the format's limit of 64 MiB");
  std::string bytes;
  append(bytes, ChunkHeader{kind, snapshot, static_cast<uint32_t>(stored.size()),
                            static_cast<uint32_t>(payload.size()), checksum(stored)});
  append(bytes, checksum(bytes));
  chunk.replace(0, kChunkHeaderSize, bytes);
  return chunk;
}

std::optional<ChunkHeader> decode_chunk_header(std::string_view bytes) {
  if (bytes.size() != kChunkHeaderSize || !ends_with_its_checksum(bytes)) return std::nullopt;
  return load<ChunkHeader>(bytes, 0);
}

std::string decode_chunk_payload(const ChunkHeader& header, std::string_view stored) {
  if (header.raw_size > kMaxChunkBytes) throw Malformed("a chunk is over the limit of 64 MiB");
  if (checksum(stored) != header.checksum) throw Malformed("a chunk fails its checksum");
  std::string payload(header.raw_size, '\0');
  // Making a context takes longer than decompressing a small chunk.
  thread_local const std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context(ZSTD_createDCtx(),
                                                                                ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  if (ZSTD_decompressDCtx(context.get(), payload.data(), payload.size(), stored.data(),
                          stored.size()) != payload.size())
    throw Malformed("a chunk does not decompress to its stated size");
  return payload;
}

}  // namespace pagescope::format
