#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <set>
#include <utility>

#include "analysis/pages/totals.h"
#include "base/error.h"
#include "capture/capture.h"
#include "cli/capture_lock.h"
#include "cli/console.h"
#include "cli/file_follower.h"
#include "cli/verbs/verbs.h"
#include "query/reports.h"
#include "report/text/text.h"
#include "text/escape.h"
#include "text/units.h"

namespace pagescope::cli {
namespace {

constexpr const char* kClearScreen = "\x1b[H\x1b[2J";

struct FileState {
  ino_t inode = 0;
  off_t size = 0;
  bool regular = false;
};

bool operator==(const FileState& a, const FileState& b) {
  return a.inode == b.inode && a.size == b.size;
}

std::optional<FileState> state_of(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileState{status.st_ino, status.st_size, S_ISREG(status.st_mode)};
}

std::string line_for(const Capture& capture, size_t index) {
  const format::Commit& commit = capture.snapshot(index).commit;
  const Snapshot snapshot = capture.load(index);
  const PageTotals pages = total_of(snapshot, PageGroup::pages);
  const PageTotals large = total_of(snapshot, PageGroup::large);
  const std::chrono::duration<double> time = std::chrono::microseconds(commit.time_us);
  return fmt::format("{:9.1f} s  {:6}  RSS {:>8}  live {:>8}  waste {:>8}{}\n", time.count(),
                     printable(commit.trigger), commit.rss ? format_bytes(*commit.rss) : "unknown",
                     format_bytes(pages.live_bytes + large.live_bytes),
                     format_bytes(pages.waste_bytes), commit.exact ? "" : "  inexact");
}

class Watcher {
 public:
  explicit Watcher(std::string path) : path_(std::move(path)) {}

  // Whether there is more to come.
  bool look() {
    const std::optional<FileState> state = state_of(path_);
    if (!state && read_) throw Error(path_ + " was deleted, so there is nothing to watch");
    // A new file is left alone until it has a header, so that its writer can lock it.
    if (!state || (state->regular && state->size == 0)) {
      if (!std::exchange(said_waiting_, true)) tell("waiting for " + path_);
      return true;
    }
    // Asked before reading, so that whatever a writer did before it left is seen.
    const bool written = is_being_written(path_);
    if (written && state == read_) return true;
    const Capture capture(path_);
    read_ = state;
    show(capture);
    if (!capture.bad_ending()) {
      tell(fmt::format("{} was closed with {}", path_,
                       format_count(capture.snapshot_count(), "snapshot")));
      return false;
    }
    // The size cap unlocks a file once it has put another in its place.
    if (written || !(state_of(path_) == state)) return true;
    tell("nothing is writing it any more: " + *capture.bad_ending());
    return false;
  }

 private:
  // The size cap renumbers snapshots, so they are known by their times.
  using Moment = std::pair<uint64_t, uint64_t>;

  void show(const Capture& capture) {
    const std::vector<SnapshotEntry>& snapshots = capture.snapshots();
    if (on_terminal_ && snapshots.empty() && !std::exchange(said_empty_, true))
      tell("waiting for the first snapshot in " + path_);
    std::set<Moment> present;
    for (size_t index = 0; index < snapshots.size(); ++index) {
      const Moment moment{capture.process().started_unix_ms, snapshots[index].commit.time_us};
      present.insert(moment);
      if (shown_.count(moment) || (on_terminal_ && index + 1 < snapshots.size())) continue;
      try {
        print(on_terminal_ ? kClearScreen +
                                 render_text(make_report(capture, index), style_for(STDOUT_FILENO))
                           : line_for(capture, index));
      } catch (const Damaged& damage) {
        tell(damage.what());
      }
    }
    shown_ = std::move(present);
  }

  std::string path_;
  bool on_terminal_ = isatty(STDOUT_FILENO);
  bool said_waiting_ = false;
  bool said_empty_ = false;
  std::optional<FileState> read_;
  std::set<Moment> shown_;
};

int watch(Arguments& arguments) {
  std::string path;
  arguments.required("FILE", "", path, "A capture, which need not exist yet");
  arguments.parse();

  Watcher watcher(path);
  follow_file(path, [&] { return watcher.look(); });
  return kExitDone;
}

}  // namespace

const Verb kWatch{"watch", "Follow a capture while it is being written",
                  "  pagescope watch heap.pgs\n"
                  "  pagescope watch heap.pgs | tee heap.log",
                  watch};

}  // namespace pagescope::cli
