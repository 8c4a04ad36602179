#include "recorder/capture.h"

#include <sys/utsname.h>
#include <unistd.h>

#include "format/records.h"

namespace pagescope::gc {

using std::chrono::duration_cast;

std::string host_name() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

Capture::Capture(const std::string& path, const RuntimeName& runtime, Publish publish)
    : writer_(path, publish), publish_(publish) {
  format::Process process;
  process.runtime = runtime.name;
  process.version = runtime.version;
  process.pid = getpid();
  process.host = host_name();
  process.started_unix_ms =
      duration_cast<std::chrono::milliseconds>(std::chrono::system_clock::now().time_since_epoch())
          .count();
  writer_.append(format::encode_file_header() +
                 format::encode_chunk(format::ChunkKind::process, 0, format::encode(process)));
}

Capture::~Capture() {
  // A reader tells the user of a missing end, and a draft that was never finished is dropped.
  if (publish_ == Publish::as_written) guarded([&] { close(); }, [](const char*) {});
}

void Capture::close() { writer_.close(format::encode_chunk(format::ChunkKind::end, 0, {})); }

void Capture::write(format::ChunkKind kind, uint32_t snapshot, std::string_view payload) {
  constexpr uint64_t kRoomToClose = 64;
  const std::string chunk = format::encode_chunk(kind, snapshot, payload);
  const auto dropped = writer_.make_room(chunk.size() + kRoomToClose, max_size_, last_peak_);
  writer_.append(chunk);
  if (!dropped) return;
  note("to stay under its size cap, the capture dropped " +
       std::to_string(dropped_snapshots_ += *dropped) +
       " older snapshots and the older records of collections; raise it with --max-size");
}

void Capture::note(const std::string& sentence) {
  writer_.append(format::encode_chunk(format::ChunkKind::notice, 0,
                                      format::encode(format::Notice{elapsed_us(), sentence})));
}

void Capture::end_with(const format::Ending& ending) {
  const std::string chunk =
      format::encode_chunk(format::ChunkKind::ending, 0, format::encode(ending));
  try {
    writer_.append(chunk);
  } catch (const Failure&) {
    writer_.drop_unfinished();  // a full disk may then have room for it
    writer_.append(chunk);
  }
}

void Capture::committed(uint32_t snapshot, std::string_view trigger) {
  if (trigger == "peak") last_peak_ = snapshot;
  if (trigger != "peak" && trigger != "gc") has_requested_snapshot_ = true;
}

uint64_t Capture::elapsed_us() const {
  return duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - started_)
      .count();
}

}  // namespace pagescope::gc
