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

void Capture::close() {
  if (std::exchange(closed_, true)) return;
  write(format::ChunkKind::end, 0, {});
  writer_.publish();
}

void Capture::write(format::ChunkKind kind, uint32_t snapshot, std::string_view payload) {
  writer_.append(format::encode_chunk(kind, snapshot, payload));
}

uint64_t Capture::elapsed_us() const {
  return duration_cast<std::chrono::microseconds>(std::chrono::steady_clock::now() - started_)
      .count();
}

}  // namespace pagescope::gc
