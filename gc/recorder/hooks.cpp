// The C ABI of page_profiler.h.
#include <atomic>
#include <memory>

// Only libpagescope.so exports them: an adapter's version script hides them again.
#pragma GCC visibility push(default)
#include "page_profiler.h"
#pragma GCC visibility pop
#include "recorder/output/serializer.h"

using pagescope::gc::guarded;

struct pagescope_capture : pagescope::gc::CaptureWriter {
  using CaptureWriter::CaptureWriter;

  void switch_off(const char* reason) noexcept {
    if (!off.exchange(true)) pagescope::gc::say_profiling_is_off(reason);
  }

  ~pagescope_capture() {
    guarded([&] { begin_closing(); }, [](const char* /*a reader is told of the missing end*/) {});
    wait();
  }

  std::atomic<bool> off = false;
  std::shared_ptr<pagescope_capture> self;  // the caller's share; each snapshot has one too
};

struct pagescope_snapshot : pagescope::gc::SnapshotWriter {
  pagescope_snapshot(pagescope_capture& parent, const char* trigger)
      : SnapshotWriter(parent.self, trigger), owner(parent) {}

  pagescope_capture& owner;
};

namespace {

pagescope::gc::Serializer* whole(pagescope_serializer* serializer) {
  return static_cast<pagescope::gc::Serializer*>(serializer);
}

}  // namespace

pagescope_capture* pagescope_open(const char* path, const char* runtime, const char* version) {
  std::shared_ptr<pagescope_capture> capture;
  if (!path) return nullptr;
  guarded(
      [&] {
        if (!runtime || !version)
          throw pagescope::Error("pagescope_open was given NULL for the runtime or its version");
        capture = std::make_shared<pagescope_capture>(
            path, pagescope::gc::RuntimeName{runtime, version}, pagescope::gc::Publish::as_written);
        capture->self = capture;
      },
      pagescope::gc::say_profiling_is_off);
  return capture.get();
}

void pagescope_close(pagescope_capture* capture) {
  if (capture) std::exchange(capture->self, nullptr);
}

pagescope_snapshot* pagescope_begin_snapshot(pagescope_capture* capture, const char* trigger) {
  pagescope_snapshot* snapshot = nullptr;
  if (!capture || capture->off) return nullptr;
  guarded(
      [&] {
        auto begun = std::make_unique<pagescope_snapshot>(*capture, trigger);
        begun->open_ledger().freeze();
        snapshot = begun.release();
      },
      [&](const char* reason) { capture->switch_off(reason); });
  return snapshot;
}

pagescope_name pagescope_intern(pagescope_snapshot* snapshot, const char* name, size_t length) {
  pagescope_name id = 0;
  if (!snapshot) return id;
  guarded(
      [&] {
        id = snapshot->intern({name, length});
      },
      [&](const char* reason) { snapshot->fail(reason); });
  return id;
}

int pagescope_end_snapshot(pagescope_snapshot* snapshot, int exact) {
  const std::unique_ptr<pagescope_snapshot> owned(snapshot);
  if (!snapshot) return 0;
  int written = 1;
  guarded([&] { written = snapshot->commit(exact); },
          [&](const char* reason) {
            written = 0;
            snapshot->owner.switch_off(reason);
          });
  return written;
}

pagescope_serializer* pagescope_begin_thread(pagescope_snapshot* snapshot) {
  pagescope_serializer* serializer = nullptr;
  if (!snapshot) return nullptr;
  guarded([&] { serializer = new pagescope::gc::Serializer(*snapshot); },
          [&](const char* reason) { snapshot->fail(reason); });
  return serializer;
}

void pagescope_end_thread(pagescope_serializer* serializer) {
  if (serializer) whole(serializer)->flush();
  delete whole(serializer);
}

void pagescope_write_slots(pagescope_serializer* serializer, pagescope_page page,
                           const uint32_t* codes, size_t count) {
  pagescope_begin_page(serializer, page);
  if (serializer) whole(serializer)->encode_slots(codes, count);
}

void pagescope_grow_runs(pagescope_serializer* serializer) { whole(serializer)->grow(); }

void pagescope_encode_page(pagescope_serializer* serializer) { whole(serializer)->encode_page(); }
