#include "recorder/session/requests.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>

#include "recorder/session/session.h"
#include "recorder/time/time_sampling.h"

namespace pagescope::gc {
namespace {

// A capture that has samples of time, and waits for its snapshot.
struct Timed {
  std::string path;
  std::shared_ptr<CaptureWriter> capture;
  const pid_t process = getpid();
};
std::atomic<Timed*> timed = nullptr;

// The waiting capture, or null if it is for another path or was started by a parent process.
std::shared_ptr<CaptureWriter> take_timed(const std::string& path) {
  std::unique_ptr<Timed> found(timed.exchange(nullptr));
  if (found && found->process == getpid() && found->path == path) return found->capture;
  timed = found.release();
  return nullptr;
}

// The session's capture, or null if there is none at that path.
std::shared_ptr<CaptureWriter> sessions_capture(const std::string& path) {
  const std::shared_ptr<Session> session = Session::current();
  std::error_code no_such_file;
  return session && std::filesystem::equivalent(path, session->capture->path(), no_such_file)
             ? session->capture
             : nullptr;
}

}  // namespace

void sample_time_to(const std::string& path, Adapter& adapter, const TimeSettings& settings) {
  require_no_time_sampling();  // before the file is touched
  StackReader& reader = adapter.stack_reader(settings.mode);
  std::shared_ptr<CaptureWriter> capture = sessions_capture(path);
  // `snap`, which gives a lifetime, takes the file for finished as soon as it is there.
  if (!capture) {
    capture = std::make_shared<CaptureWriter>(
        path, adapter.name(), settings.lifetime ? Publish::when_whole : Publish::as_written);
    capture->set_max_size(settings.max_size);
  }
  start_time_sampling(capture, settings, reader);
  if (settings.lifetime)  // `snap` counts its time from now
    Descriptor(open((path + ".begun").c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  Timed* earlier = timed.exchange(new Timed{path, capture});
  if (earlier && earlier->process == getpid()) delete earlier;
}

void snapshot_to(const std::string& path, Adapter& adapter, Trigger trigger, bool holders) {
  find_allocator();
  std::shared_ptr<CaptureWriter> capture = take_timed(path);
  if (capture) adapter.while_blocked([&] { stop_time_sampling(capture.get()); });
  const std::shared_ptr<CaptureWriter> open = sessions_capture(path);
  if (open) capture = open;
  if (!capture)
    capture = std::make_shared<CaptureWriter>(path, adapter.name(), Publish::when_whole);
  if (!record(adapter, {capture, trigger, holders}))
    throw Error(
        "the disk was too slow to take the snapshot; try again, or choose a path on another disk");
  if (!open) capture->begin_closing();
  adapter.while_blocked([&] { capture->wait(); });
  capture->flush();  // only to report a failure
}

}  // namespace pagescope::gc
