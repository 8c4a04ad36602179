#include "recorder/output/capture_writer.h"

#include <unistd.h>

#include <chrono>
#include <set>

#include "base/path_pattern.h"
#include "format/message.h"
#include "format/records.h"
#include "recorder/guard.h"

namespace pagescope::gc {
namespace {

using format::ChunkKind;
using std::chrono::duration_cast;

void ignore(const char* /*a reader is told that the file was cut short*/) {}

std::string counted(uint64_t count, const char* noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

std::string start_of_file(const RuntimeName& runtime) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  const format::Process process{
      runtime.name, runtime.version, static_cast<uint64_t>(getpid()), host_name(),
      static_cast<uint64_t>(duration_cast<std::chrono::milliseconds>(now).count())};
  return format::encode_file_header() +
         format::encode_chunk(ChunkKind::process, 0, format::encode(process));
}

}  // namespace

struct CaptureWriter::Output {
  Output(const std::string& path, const RuntimeName& runtime, Publish publish)
      : file(path, publish) {
    file.append(start_of_file(runtime));
  }

  uint64_t elapsed_us() const {
    return duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - started)
        .count();
  }

  void note(const std::string& sentence) {
    file.append(format::encode_chunk(ChunkKind::notice, 0,
                                     format::encode(format::Notice{elapsed_us(), sentence})));
  }

  void write(std::string_view chunk) {
    constexpr uint64_t kRoomToClose = 64;
    if (has_failed) return;
    const auto dropped =
        file.make_room(chunk.size() + kRoomToClose, {max_size, last_peak, abandoned});
    file.append(chunk);
    if (dropped) abandoned.clear();
    if (dropped)
      note(
          "to stay under its size cap, the capture dropped " +
          std::to_string(dropped_for_size += *dropped) +
          " of its snapshots, and its older records of collections and of time; raise the cap with "
          "--max-size");
    tell_of_stall();
  }

  void tell_of_stall() {
    const uint64_t snapshots = snapshots_dropped_for_stall.exchange(0);
    const uint64_t records = records_dropped_for_stall.exchange(0);
    if (snapshots || records)
      note("the disk was too slow, so to stay within its memory budget the profiler dropped " +
           counted(snapshots, "snapshot") + " and " + counted(records, "smaller record") +
           "; write the capture to a faster disk");
  }

  void fail(const char* reason) noexcept {
    if (has_failed) return;
    guarded([&] { failure = reason; }, ignore);
    has_failed = true;
    if (on_failure) on_failure(reason);
  }

  CaptureFile file;
  const std::chrono::steady_clock::time_point started = std::chrono::steady_clock::now();
  uint64_t max_size = UINT64_MAX, dropped_for_size = 0;
  std::set<uint32_t> abandoned;  // snapshots that have chunks in the file, and will get no commit
  std::function<void(const char*)> on_failure;
  // Other threads use the rest too.
  std::atomic<uint32_t> last_peak = 0;
  std::atomic<uint64_t> snapshots_dropped_for_stall = 0, records_dropped_for_stall = 0;
  std::atomic<bool> has_failed = false;
  std::string failure;  // never changed once `has_failed` is set
};

CaptureWriter::CaptureWriter(const std::string& path, const RuntimeName& runtime, Publish publish)
    : output_(std::make_shared<Output>(path, runtime, publish)),
      queue_([output = output_](std::string_view chunk) { output->write(chunk); },
             [output = output_](const char* reason) { output->fail(reason); }),
      publish_(publish),
      owner_(getpid()) {}

CaptureWriter::~CaptureWriter() {
  if (is_forked()) return;
  // A draft that was never finished is dropped.
  if (publish_ == Publish::as_written) guarded([&] { begin_closing(); }, ignore);
  queue_.finish();
}

bool CaptureWriter::is_forked() const { return getpid() != owner_; }
uint64_t CaptureWriter::elapsed_us() const { return output_->elapsed_us(); }
const std::string& CaptureWriter::path() const { return output_->file.path(); }
void CaptureWriter::set_max_size(uint64_t bytes) { output_->max_size = bytes; }
void CaptureWriter::abandon() { output_->file.abandon(); }
void CaptureWriter::count_dropped_snapshot() { ++output_->snapshots_dropped_for_stall; }

void CaptureWriter::on_failure(std::function<void(const char* reason)> handler) {
  output_->on_failure = std::move(handler);
}

void CaptureWriter::require_working() const {
  if (is_forked()) throw Error("a forked child cannot write to its parent's capture");
  if (output_->has_failed) throw Error(output_->failure);
}

bool CaptureWriter::offer(ChunkKind kind, uint32_t snapshot, std::string payload) {
  require_working();
  if (is_closing_) throw Error(path() + " has been closed");
  return queue_.offer(kind, snapshot, std::move(payload));
}

void CaptureWriter::add_record(ChunkKind kind, std::string payload) {
  if (!offer(kind, 0, std::move(payload))) ++output_->records_dropped_for_stall;
}

void CaptureWriter::note(const std::string& sentence) {
  add_record(ChunkKind::notice, format::encode(format::Notice{elapsed_us(), sentence}));
}

void CaptureWriter::flush() {
  require_working();
  if (!queue_.wait())
    throw Error("the disk has taken nothing for 30 s, so " + path() +
                " is not complete; choose a path on another disk");
  require_working();
}

void CaptureWriter::end_with(const format::Ending& ending) {
  when_written([output = output_, ending] {
    const std::string chunk = format::encode_chunk(ChunkKind::ending, 0, format::encode(ending));
    try {
      output->file.append(chunk);
    } catch (const Error&) {
      output->file.drop_unfinished();  // a full disk may then have room for it
      output->file.append(chunk);
    }
  });
}

void CaptureWriter::when_written(std::function<void()> action) {
  if (!is_forked()) queue_.then(std::move(action));
}

void CaptureWriter::begin_closing() {
  if (is_forked() || is_closing_.exchange(true)) return;
  queue_.then([output = output_, is_draft = publish_ == Publish::when_whole] {
    if (is_draft && output->has_failed) return;
    guarded([&] { output->tell_of_stall(); }, ignore);
    output->file.close(format::encode_chunk(ChunkKind::end, 0, {}));
  });
  queue_.finish();
}

void CaptureWriter::remove() {
  if (is_closing_.exchange(true)) return;
  when_written([output = output_] { output->file.remove(); });
  queue_.finish();
}

void CaptureWriter::wait() noexcept {
  if (!is_forked()) queue_.wait();
}

void CaptureWriter::close() {
  begin_closing();
  flush();
}

void CaptureWriter::committed(uint32_t snapshot, format::Trigger trigger) {
  if (trigger == format::Trigger::peak) output_->last_peak = snapshot;
  if (!follows_collection(trigger)) has_requested_snapshot_ = true;
}

void CaptureWriter::withdraw(uint32_t snapshot, size_t chunks) {
  if (!is_forked() && queue_.withdraw(snapshot) < chunks)
    queue_.then([output = output_, snapshot] { output->abandoned.insert(snapshot); });
}

}  // namespace pagescope::gc
