#include "cli/launch/epilogue.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <memory>

#include "analysis/pages/ledger.h"
#include "base/descriptor.h"
#include "base/memory_limit.h"
#include "base/proc.h"
#include "capture/capture.h"
#include "format/message.h"

namespace pagescope::cli {
namespace {

using format::ChunkKind;

constexpr int kShellsStatusForKill = 128 + SIGKILL;

// How many processes the kernel has killed for lack of memory, on the whole machine.
uint64_t kills_for_memory() { return machine_number("vmstat", "\noom_kill ").value_or(0); }

// Of the program, or of any process that it waited for.
Bytes highest_rss() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<Bytes>(usage.ru_maxrss) << 10;
}

// Null if the capture is unreadable, damaged or still being recorded. Its report will say why.
std::unique_ptr<Capture> open_finished(const std::string& path) try {
  auto capture = std::make_unique<Capture>(path);
  return capture->is_still_recording() || capture->has_damaged_index() ? nullptr
                                                                       : std::move(capture);
} catch (const Error&) {
  return nullptr;
}

// Drops a last chunk that was cut short, and keeps an `end` last. If the disk is full, the record
// is left out.
template <class Record>
void append(const std::string& path, ChunkKind kind, const Record& record) {
  const auto capture = open_finished(path);
  const Descriptor file(capture ? open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC) : -1);
  if (!file) return;
  const std::string end = capture->is_closed() ? format::encode_chunk(ChunkKind::end, 0, {}) : "";
  const auto replace_end = [&](const std::string& bytes) {
    return ftruncate(file.get(), static_cast<off_t>(capture->end_of_contents())) == 0 &&
           write_all(file.get(), bytes) == 0;
  };
  if (!replace_end(format::encode_chunk(kind, 0, format::encode(record)) + end)) replace_end(end);
}

format::OtherProcess summary_of(const Capture& capture) {
  format::OtherProcess process{capture.process().pid, capture.path(), std::nullopt, "", ""};
  if (capture.snapshot_count() == 0) return process;
  process.rss = rss_of(capture.snapshot(capture.choose()).commit);
  process.peak_rss = rss_of(capture.snapshot(capture.choose_peak()).commit);
  return process;
}

// Of the processes that left no end, the kernel would have picked the largest.
void record_kill(const std::vector<std::string>& paths, uint64_t limit) {
  std::unique_ptr<Capture> victim;
  for (const std::string& path : paths) {
    auto capture = open_finished(path);
    if (!capture || capture->is_closed() || capture->death()) continue;
    if (!victim || summary_of(*capture).peak_rss > summary_of(*victim).peak_rss)
      victim = std::move(capture);
  }
  if (!victim) return;
  const std::chrono::microseconds age =
      std::chrono::duration_cast<std::chrono::microseconds>(
          std::chrono::system_clock::now().time_since_epoch()) -
      std::chrono::milliseconds(victim->process().started_unix_ms);
  format::Ending death{static_cast<uint64_t>(std::max<int64_t>(age.count(), 0)),
                       format::Ending::kKilled, ""};
  if (highest_rss() >= limit / 2) death.limit = limit;  // else the command set a tighter one
  append(victim->path(), ChunkKind::ending, death);
}

}  // namespace

Epilogue::Epilogue() : kills_before_(kills_for_memory()) {}

// Any two signs will do: a SIGKILL, a kill by the kernel meanwhile, and an RSS near the limit.
bool Epilogue::was_killed_for_memory(const Ending& ending, uint64_t limit) const {
  const bool was_killed = ending.signal == SIGKILL || ending.status == kShellsStatusForKill;
  const bool kernel_killed = kills_for_memory() > kills_before_;
  const bool was_near_limit = highest_rss() >= limit - limit / 10;
  return was_killed ? kernel_killed || was_near_limit : kernel_killed && was_near_limit;
}

void Epilogue::write(const format::Manifest& manifest, const Ending& ending) const {
  for (const auto& [path, failure] : manifest.failures)
    if (const auto capture = open_finished(path); capture && !capture->failure())
      append(path, ChunkKind::ending, failure);

  if (const uint64_t limit = memory_limit().limit; was_killed_for_memory(ending, limit))
    record_kill(manifest.captures, limit);

  format::OtherProcesses others{manifest.left_out};
  for (size_t index = 1; index < manifest.captures.size(); ++index)
    if (const auto capture = open_finished(manifest.captures[index]))
      others.processes.push_back(summary_of(*capture));
  if (!manifest.captures.empty() && !others.processes.empty())
    append(manifest.captures.front(), ChunkKind::other_processes, others);
}

}  // namespace pagescope::cli
