#include "recorder/writer.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "format/chunk.h"

namespace pagescope::gc {
namespace {

Failure cannot_write(const std::string& path, int error = errno) {
  return Failure{std::string(system_failure("cannot write " + path, error).what()) +
                 (error == ENOSPC || error == EFBIG || error == EDQUOT
                      ? "; free some space, or choose another path"
                      : "; choose a path in a folder that you can write to")};
}

struct stat status_of(const Descriptor& file) {
  struct stat status {};
  fstat(file.get(), &status);
  return status;
}

Descriptor open_draft(const std::string& path, std::string& draft_path) {
  draft_path = path + ".XXXXXX";
  Descriptor draft(mkostemp(draft_path.data(), O_CLOEXEC));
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
    throw Failure(path + " exists and is not a capture; remove it, or choose another path");
}

}  // namespace

Writer::Writer(const std::string& path, Publish publish) : path_(path), owner_(getpid()) {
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
    file_ = open_draft(path_, draft_path_);
  }
}

Writer::~Writer() {
  if (!draft_path_.empty() && getpid() == owner_) unlink(draft_path_.c_str());
}

void Writer::append(std::string_view chunk) {
  if (getpid() != owner_) throw Failure("a forked child cannot write to its parent's capture");
  const std::lock_guard lock(mutex_);
  append_locked(chunk);
}

void Writer::append_locked(std::string_view chunk) {
  if (!file_.is_intact()) throw Failure(path_ + " has been closed");
  if (is_regular_ && status_of(file_).st_nlink == 0)
    throw Failure(path_ + " was deleted; keep it and its folder while profiling");
  if (const int error = write_all(file_.get(), chunk)) {
    // Take back half a chunk, so that whatever is appended later can still be found.
    const auto whole = static_cast<off_t>(size_);
    if (ftruncate(file_.get(), whole) == 0) lseek(file_.get(), whole, SEEK_SET);
    throw cannot_write(path_, error);
  }
  size_ += chunk.size();
}

void Writer::close(std::string_view last_chunk) {
  if (getpid() != owner_) return;
  const std::lock_guard lock(mutex_);
  if (!file_) return;
  struct Closer {
    Descriptor& file;
    ~Closer() { file = Descriptor(); }
  } const closer{file_};
  append_locked(last_chunk);
  if (!draft_path_.empty() && rename(draft_path_.c_str(), path_.c_str()) != 0)
    throw cannot_write(path_);
  draft_path_.clear();
}

void Writer::remove() {
  const std::lock_guard lock(mutex_);
  if (is_regular_ && file_) unlink(path_.c_str());
  file_ = Descriptor();
}

void Writer::drop_unfinished() {
  const std::lock_guard lock(mutex_);
  if (getpid() != owner_ || !is_regular_ || !file_.is_intact()) return;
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

std::string Writer::read_at(uint64_t offset, size_t size) const {
  std::string bytes(size, '\0');
  if (pread(file_.get(), bytes.data(), size, static_cast<off_t>(offset)) !=
      static_cast<ssize_t>(size))
    throw Failure("something else has changed " + path_);
  return bytes;
}

std::vector<StoredChunk> Writer::list_chunks() const {
  std::vector<StoredChunk> chunks;
  for (uint64_t offset = format::kFileHeaderSize; offset < size_; offset += chunks.back().size()) {
    const auto header = format::decode_chunk_header(read_at(offset, format::kChunkHeaderSize));
    if (!header) throw Failure("something else has changed " + path_);
    chunks.push_back({offset, *header});
  }
  return chunks;
}

std::optional<uint64_t> Writer::make_room(uint64_t more, uint64_t max_size, uint32_t precious) {
  if (getpid() != owner_) return std::nullopt;
  const std::lock_guard lock(mutex_);
  if (size_ + more <= max_size || !is_regular_ || !file_.is_intact()) return std::nullopt;
  const std::vector<StoredChunk> chunks = list_chunks();
  const Thinned thinned = thin(chunks, max_size, precious);
  uint64_t size = format::kFileHeaderSize;
  for (const StoredChunk& chunk : thinned.kept) size += chunk.size();
  if (size > size_ - size_ / 8) return std::nullopt;  // what must stay is itself near the cap

  std::string draft_path;
  Descriptor draft = open_draft(path_, draft_path);
  try {
    int error = write_all(draft.get(), format::encode_file_header());
    for (const StoredChunk& chunk : thinned.kept)
      if (!error) error = write_all(draft.get(), read_at(chunk.offset, chunk.size()));
    if (error) throw cannot_write(path_, error);
    if (flock(draft.get(), LOCK_EX) != 0 || fdatasync(draft.get()) != 0 ||
        rename(draft_path.c_str(), path_.c_str()) != 0)
      throw cannot_write(path_);
  } catch (...) {
    unlink(draft_path.c_str());
    throw;
  }
  file_ = std::move(draft);
  size_ = size;
  return thinned.dropped_snapshots;
}

}  // namespace pagescope::gc
