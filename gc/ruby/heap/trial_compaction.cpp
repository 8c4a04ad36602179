#include "ruby/heap/trial_compaction.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <csignal>
#include <ctime>
#include <optional>

#include "base/descriptor.h"
#include "recorder/host/own_thread.h"
#include "ruby/heap/heap_walk.h"

namespace pagescope::gc::ruby {
namespace {

// The copy sends the address of each pinned object, and last its count of pages, as an odd number.
using Batch = std::array<uint64_t, PIPE_BUF / sizeof(uint64_t)>;

// Another thread may have held malloc's lock as the copy was made. Then the copy stands still.
constexpr int kMostIdleMs = 3000;

Value compact_method = 0;

// Only in the copy.
struct Copy {
  int to_parent;
  size_t compactions = vm.compactions();
  AddressSet with_c_data{};
  Batch batch{};
  size_t batched = 0;

  void send(uint64_t word) {
    batch[batched++] = word;
    if (batched < batch.size() && word % 2 == 0) return;
    if (write_all(to_parent, {reinterpret_cast<char*>(batch.data()), batched * sizeof word}))
      _exit(1);
    batched = 0;
  }
};
Copy* copy = nullptr;

// An extension's function for freeing its data could do anything, so none of that dies in the copy.
void keep_c_data(void*) {
  if (copy) copy->with_c_data.for_each(rb_gc_mark_movable);
}

void on_event_in_copy(Value tracepoint, void*) {
  const auto work = [&] {
    if (rb_tracearg_event_flag(rb_tracearg_from_tracepoint(tracepoint)) == kEndOfMark) {
      for_each_object([](Value object) {
        if (vm.marks_of(object).pinned) copy->send(object);
      });
    } else if (vm.compactions() != copy->compactions) {
      copy->send(pages_in_use() * 2 + 1);
      _exit(0);  // before Ruby gets to finalizers, traps or other threads
    }
  };
  guarded(work, [](const char*) { _exit(1); });
}

void cut_ties(int kept_descriptor) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // If memory runs out, the kernel should kill the copy and not the program.
  write_all(open(own_proc("oom_score_adj").c_str(), O_WRONLY), "1000");
  prctl(PR_SET_DUMPABLE, 0);
  if (syscall(SYS_close_range, 0, kept_descriptor - 1, 0) != 0 ||
      syscall(SYS_close_range, kept_descriptor + 1, UINT_MAX, 0) != 0)
    for (long fd = sysconf(_SC_OPEN_MAX); fd-- > 0;)  // Linux before 5.9
      if (fd != kept_descriptor) close(static_cast<int>(fd));
  // Compaction works by catching these. Ruby's own handler for them would write a crash report.
  sigset_t faults;
  sigemptyset(&faults);
  for (const int fault : {SIGSEGV, SIGBUS, SIGABRT}) {
    signal(fault, SIG_DFL);
    sigaddset(&faults, fault);
  }
  sigprocmask(SIG_UNBLOCK, &faults, nullptr);
}

[[noreturn]] void run_as_copy(int to_parent) noexcept {
  const auto work = [&] {
    rb_remove_event_hook(nullptr);  // all of them: the program's, and ours
    rb_tracepoint_enable(rb_tracepoint_new(0, kEndOfMark | kExitGc, on_event_in_copy, nullptr));
    copy = new Copy{to_parent};  // NOLINT(bugprone-unhandled-exception-at-new): it is guarded
    for_each_object([](Value object) {
      if (kind_of(object) == kData) copy->with_c_data.insert(object);
    });
    rb_gc_enable();
    rb_method_call(0, nullptr, compact_method);
  };
  guarded(
      [&] {
        cut_ties(to_parent);
        without_raising(work);
      },
      [](const char*) {});
  _exit(1);
}

class CopyProcess {
 public:
  // Unlike fork(), the bare system call runs no handlers, and with no flags it asks for no SIGCHLD.
  explicit CopyProcess(int to_parent) {
    const SignalsBlocked blocked;
    {
      const std::lock_guard lock(own_heap_mutex());  // or the copy may find it locked for good
      pid_ = static_cast<pid_t>(syscall(SYS_clone, 0, nullptr, nullptr, nullptr, 0));
    }
    if (pid_ == 0) run_as_copy(to_parent);
    if (pid_ < 0) throw system_failure("the process could not be copied");
  }
  CopyProcess(const CopyProcess&) = delete;

  ~CopyProcess() {
    kill(pid_, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, __WCLONE));
  }

  // Whether it has run since this was last asked.
  bool has_run() {
    clockid_t clock = 0;
    timespec used{};
    if (clock_getcpuclockid(pid_, &clock) == 0) clock_gettime(clock, &used);
    const int64_t used_ns = used.tv_sec * 1'000'000'000 + used.tv_nsec;
    return std::exchange(used_ns_, used_ns) < used_ns;
  }

 private:
  pid_t pid_;
  int64_t used_ns_ = 0;
};

}  // namespace

void prepare_trial_compaction(Value compact) {
  static const DataType kKeeper{"pagescope", keep_c_data, nullptr, nullptr, nullptr, {}};
  rb_gc_register_mark_object(rb_data_typed_object_wrap(0, &copy, &kKeeper));
  rb_gc_register_mark_object(compact_method = compact);
}

uint64_t pages_in_use() {
  uint64_t pages = 0;
  uint64_t latest = 0;
  for_each_object([&](Value object) {
    pages += std::exchange(latest, vm.page_of(object)) != vm.page_of(object);
  });
  return pages;
}

uint64_t try_compacting(const std::function<void(Value object)>& on_pinned) {
  if (!vm.is_truthy(compact_method)) throw Error("this Ruby cannot compact its heap");
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw system_failure("the process could not be copied");
  const Descriptor from_copy(ends[0]);
  Descriptor to_parent(ends[1]);
  CopyProcess process(to_parent.get());
  to_parent = Descriptor();
  for (Batch batch;;) {
    pollfd readable{from_copy.get(), POLLIN, 0};
    if (TEMP_FAILURE_RETRY(poll(&readable, 1, kMostIdleMs)) == 0) {
      if (process.has_run()) continue;
      throw Error("the copy of the process that tried GC.compact stood still");
    }
    const ssize_t size = TEMP_FAILURE_RETRY(read(from_copy.get(), batch.data(), sizeof batch));
    if (size <= 0) throw Error("the copy of the process that tried GC.compact did not finish");
    for (size_t i = 0; i < size / sizeof(uint64_t); ++i) {
      if (batch[i] % 2) return batch[i] / 2;
      on_pinned(batch[i]);
    }
  }
}

}  // namespace pagescope::gc::ruby
