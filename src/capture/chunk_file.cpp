#include "capture/chunk_file.h"

#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <utility>

#include "base/error.h"
#include "capture/limits.h"
#include "runtimes/profile.h"

namespace pagescope {
namespace {

constexpr size_t kBytesToRecognize = 4096;
// Small chunks come many to a system call.
constexpr size_t kLeastRead = 32U << 10;

std::atomic<uint64_t> decoded{0};

[[noreturn]] void fail_to_read(const std::string& path) {
  throw Error(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
}

}  // namespace

ChunkFile::ChunkFile(std::string path) : path_(std::move(path)) {
  struct stat status {};
  if (stat(path_.c_str(), &status) != 0) fail_to_read(path_);
  if (S_ISDIR(status.st_mode)) throw Error(path_ + " is a folder; name a capture (*.pgs) in it");
  if (!S_ISREG(status.st_mode))
    throw Error(path_ + " is a pipe or a device; save the capture to a file first");
  file_.reset(std::fopen(path_.c_str(), "rbe"));
  // Asked before the size, so that a recorder that is just finishing is not taken for dead.
  was_locked_ = file_ && flock(fileno(file_.get()), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (file_) flock(fileno(file_.get()), LOCK_UN);
  // The size cap may have replaced the file since it was looked at.
  if (!file_ || fstat(fileno(file_.get()), &status) != 0) fail_to_read(path_);
  size_ = status.st_size;
  for (const RuntimeProfile* profile : runtime_profiles()) {
    FILE* imported = profile->import(path_, file_.get(), size_, read(0, kBytesToRecognize));
    if (!imported) continue;
    file_.reset(imported);
    size_ = ftello(imported);
    window_.clear();
    break;
  }
  check_file_header();
}

void ChunkFile::check_file_header() const {
  const std::string_view header = read(0, format::kFileHeaderSize);
  if (header.empty())
    throw Error(
        fmt::format("{} is empty (was the disk full?); expected a capture or {}, so record it "
                    "again with `pagescope run`",
                    path_, each_runtimes(&RuntimeFacts::importable, " or ")));
  const std::string_view magic = header.substr(0, format::kMagic.size());
  if (magic != format::kMagic.substr(0, magic.size())) {
    if (magic.find("PGS") != std::string_view::npos)
      throw Damaged(path_ + " has an altered header (was it copied as text?); copy it as binary");
    throw Error(path_ + " is not a pagescope capture; record one with `pagescope run`");
  }
  if (header.size() < format::kFileHeaderSize)
    throw Damaged(path_ + " ends in the middle of its header; copy or record it again");
  const std::optional<uint32_t> version = format::decode_file_header(header);
  if (!version) throw Damaged(path_ + " has a damaged header; copy or record it again");
  if (*version > format::kVersion)
    throw Error(fmt::format(
        "{} has the newer format version {}, and this pagescope reads up to {}; upgrade pagescope",
        path_, *version, format::kVersion));
}

std::optional<Chunk> ChunkFile::chunk_at(uint64_t offset) const {
  if (offset + format::kChunkHeaderSize > size_) return std::nullopt;
  const auto header = format::decode_chunk_header(read(offset, format::kChunkHeaderSize));
  if (!header) throw format::Malformed("a chunk's header fails its checksum");
  if (header->stored_size > format::kMaxChunkBytes)
    throw format::Malformed("a chunk is over the limit of 64 MiB");
  const Chunk chunk{offset, *header};
  if (end_of(chunk) > size_) return std::nullopt;
  return chunk;
}

std::string ChunkFile::payload(const Chunk& chunk) const {
  std::string bytes = format::decode_chunk_payload(
      chunk.header, read(chunk.offset + format::kChunkHeaderSize, chunk.header.stored_size));
  check_record_limits(chunk.header.kind, bytes);
  decoded += bytes.size();
  return bytes;
}

uint64_t ChunkFile::bytes_decoded() { return decoded; }

std::string_view ChunkFile::read(uint64_t offset, size_t count) const {
  if (offset < window_offset_ || offset + count > window_offset_ + window_.size()) {
    window_offset_ = offset;
    window_.resize(std::max(count, kLeastRead));
    const ssize_t got =
        pread(fileno(file_.get()), window_.data(), window_.size(), static_cast<off_t>(offset));
    window_.resize(std::max<ssize_t>(got, 0));
    if (got < 0) fail_to_read(path_);
  }
  return std::string_view(window_).substr(offset - window_offset_, count);
}

}  // namespace pagescope
