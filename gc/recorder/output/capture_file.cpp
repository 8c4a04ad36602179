#include "recorder/output/capture_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "format/chunk.h"

namespace pagescope::gc {
namespace {

Error cannot_write(const std::string& path, int error = errno) {
  return Error{std::string(system_failure("cannot write " + path, error).what()) +
               (error == ENOSPC || error == EFBIG || error == EDQUOT
                    ? "; free some space, or choose another path"
                    : "; choose a path in a folder that you can write to")};
}

Error changed_by_another(const std::string& path) {
  return Error{"something else has changed " + path + "; leave the file alone while profiling"};
}

struct stat status_of(const Descriptor& file) {
  struct stat status {};
  fstat(file.get(), &status);
  return status;
}

TemporaryFile draft_of(const std::string& path) {
  TemporaryFile draft = TemporaryFile::draft_of(path);
  if (!draft) throw cannot_write(path);
  return draft;
}

void claim(const Descriptor& file, const std::string& path) {
  // A reader that is asking whether the writer lives holds the lock for an instant.
  for (int tries = 0; flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
       usleep(2000))
    if (++tries == 3)
      throw PathInUse(path + " is being written by another profile; choose another path");
  std::string start(format::kMagic.size(), '\0');
  const ssize_t size = pread(file.get(), start.data(), start.size(), 0);
  if (size > 0 && format::kMagic.compare(0, size, start, 0, size) != 0)
    throw Error(path + " exists and is not a capture; remove it, or choose another path");
}

}  // namespace

CaptureFile::CaptureFile(const std::string& path, Publish publish) : path_(path) {
  const bool at_once = publish == Publish::as_written;
  // O_NONBLOCK: a pipe that nobody drains must fail the capture, not stall the host.
  file_ = Descriptor(
      open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK | (at_once ? O_CREAT : 0), 0600));
  if (!file_ && (at_once || errno != ENOENT)) throw cannot_write(path);
  is_regular_ = !file_ || S_ISREG(status_of(file_).st_mode);
  if (!is_regular_) return;
  if (file_) claim(file_, path);
  path_ = std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  if (at_once) {
    fchmod(file_.get(), 0600);
    if (ftruncate(file_.get(), 0) != 0) throw cannot_write(path);
  } else {
    file_ = Descriptor();
    draft_.emplace(draft_of(path_));
  }
}

void CaptureFile::append(std::string_view chunk) {
  if (!draft_ && !file_.is_intact()) throw Error(path_ + " has been closed");
  if (!draft_ && is_regular_ && status_of(file_).st_nlink == 0)
    throw Error(path_ + " was deleted; keep it and its folder while profiling");
  if (const int error = write_all(descriptor(), chunk)) {
    // Take back half a chunk, so that whatever is appended later can still be found.
    const auto whole = static_cast<off_t>(size_);
    if (ftruncate(descriptor(), whole) == 0) lseek(descriptor(), whole, SEEK_SET);
    throw cannot_write(path_, error);
  }
  size_ += chunk.size();
}

void CaptureFile::close(std::string_view last_chunk) {
  struct Closer {
    CaptureFile& self;
    ~Closer() {
      self.file_ = Descriptor();
      self.draft_.reset();
    }
  } const closer{*this};
  append(last_chunk);
  if (draft_ && !draft_->publish()) throw cannot_write(path_);
}

void CaptureFile::remove() {
  if (is_regular_ && file_) unlink(path_.c_str());
  file_ = Descriptor();
}

void CaptureFile::drop_unfinished() {
  if (!is_regular_ || !file_.is_intact()) return;
  std::vector<StoredChunk> chunks = list_chunks();
  uint64_t size = size_;
  for (; !chunks.empty() && chunks.back().header.snapshot &&
         chunks.back().header.kind != format::ChunkKind::commit;
       chunks.pop_back())
    size = chunks.back().offset;
  if (ftruncate(file_.get(), static_cast<off_t>(size)) != 0) return;
  lseek(file_.get(), static_cast<off_t>(size), SEEK_SET);
  size_ = size;
}

std::string CaptureFile::read_at(uint64_t offset, size_t size) const {
  std::string bytes(size, '\0');
  if (pread(file_.get(), bytes.data(), size, static_cast<off_t>(offset)) !=
      static_cast<ssize_t>(size))
    throw changed_by_another(path_);
  return bytes;
}

std::vector<StoredChunk> CaptureFile::list_chunks() const {
  std::vector<StoredChunk> chunks;
  for (uint64_t offset = format::kFileHeaderSize; offset < size_; offset += chunks.back().size()) {
    const auto header = format::decode_chunk_header(read_at(offset, format::kChunkHeaderSize));
    if (!header) throw changed_by_another(path_);
    chunks.push_back({offset, *header});
  }
  return chunks;
}

std::optional<uint64_t> CaptureFile::make_room(uint64_t more, const SizeCap& cap) {
  if (size_ + more <= cap.bytes || !is_regular_ || !file_.is_intact()) return std::nullopt;
  const KeptChunks kept = choose_chunks_to_keep(list_chunks(), cap);
  uint64_t size = format::kFileHeaderSize;
  for (const StoredChunk& chunk : kept.chunks) size += chunk.size();
  if (size > size_ - size_ / 8) return std::nullopt;  // what must stay is itself near the cap

  TemporaryFile draft = draft_of(path_);
  int error = write_all(draft.descriptor(), format::encode_file_header());
  for (const StoredChunk& chunk : kept.chunks)
    if (!error) error = write_all(draft.descriptor(), read_at(chunk.offset, chunk.size()));
  if (error) throw cannot_write(path_, error);
  if (flock(draft.descriptor(), LOCK_EX) != 0 || fdatasync(draft.descriptor()) != 0)
    throw cannot_write(path_);
  Descriptor smaller = draft.publish();
  if (!smaller) throw cannot_write(path_);
  file_ = std::move(smaller);
  size_ = size;
  return kept.dropped_snapshots;
}

}  // namespace pagescope::gc
