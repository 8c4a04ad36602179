#include "process/injection.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "base/descriptor.h"
#include "base/error.h"
#include "process/borrowed_thread.h"
#include "process/target_folder.h"

namespace pagescope {
namespace {

constexpr const char* kLibrary = "libpagescope-attach.so";
constexpr uint64_t kStackToSpare = 96U << 10;
constexpr int kLooksPerMoment = 10;

std::string file_name(const ProcMapping& mapping) {
  return mapping.name.substr(mapping.name.rfind('/') + 1);
}

bool starts_with(std::string_view text, std::string_view start) {
  return text.rfind(start, 0) == 0;
}

// Before glibc 2.34 these have their version in their names, as in libc-2.28.so.
bool is_named(const ProcMapping& mapping, const std::string& stem) {
  const std::string name = file_name(mapping);
  return starts_with(name, stem + ".so") || starts_with(name, stem + "-2.");
}

// A snapshot that is under way locks malloc, and may wait while it has that lock.
bool is_ours(const ProcMapping& mapping) {
  return mapping.is_executable && (starts_with(file_name(mapping), "libpagescope") ||
                                   mapping.name.find("/pagescope/native.so") != std::string::npos);
}

// Where the main thread may be borrowed, and what it is to call.
class Host {
 public:
  Host(pid_t pid, bool has_own_stacks) : memory_(pid), has_own_stacks_(has_own_stacks) {
    const std::vector<ProcMapping> mappings = mappings_of(pid);
    std::map<std::string, uint64_t> exports;
    for (const ProcMapping& mapping : mappings) {
      if (is_named(mapping, "libc") && mapping.is_executable && !libc.end) libc = mapping;
      if (is_named(mapping, "libc") || is_named(mapping, "libdl"))
        exports.merge(memory_.exports_at(mapping.start));
    }
    dlopen = exports["dlopen"] ? exports["dlopen"] : exports["__libc_dlopen_mode"];
    has_own_malloc_ =
        !mappings.empty() && memory_.exports_at(mappings.front().start).count("malloc");
    program_ = mappings.empty() ? "" : mappings.front().name;
  }

  // dlopen takes the locks of malloc and of the loader, so the thread must not have them already.
  bool is_safe_moment(const BorrowedThread& thread) const {
    bool has_stack = false;
    bool may_have_lock = true;
    const uint64_t caller = memory_.read<uint64_t>(thread.stack_pointer()).value_or(0);
    for (const ProcMapping& mapping : mappings_of(memory_.pid)) {
      const uint64_t room = thread.stack_pointer() - mapping.start;
      if (room < mapping.end - mapping.start)
        has_stack = mapping.name == "[stack]" || (has_own_stacks_ && room >= kStackToSpare);
      const auto has = [&](uint64_t address) {
        return address - mapping.start < mapping.end - mapping.start;
      };
      if (has(thread.instruction())) may_have_lock = takes_locks(mapping);
      if (is_ours(mapping) && (has(thread.instruction()) || has(caller))) return false;
    }
    return has_stack && (thread.is_waiting() || !may_have_lock);
  }

  // 0 until the library is loaded.
  uint64_t entry() const {
    const auto library = mapped_file(memory_.pid, kLibrary);
    return library ? memory_.exports_at(library->start)["pagescope_attach"] : 0;
  }

  ProcMapping libc;
  uint64_t dlopen = 0;

 private:
  bool takes_locks(const ProcMapping& code) const {
    const std::string name = file_name(code);
    for (const char* stem : {"libc", "libdl", "libpthread", "libgcc_s", "ld"})
      if (is_named(code, stem)) return true;
    return starts_with(name, "ld-linux") || name == "[vdso]" ||
           name.find("malloc") != std::string::npos || (has_own_malloc_ && code.name == program_);
  }

  const ProcessMemory memory_;
  const bool has_own_stacks_;
  std::string program_;
  bool has_own_malloc_ = false;
};

void refuse_if_guarded(pid_t pid) {
  const std::vector<std::string> features = status_fields(proc(pid), "x86_Thread_features:");
  const bool has_shadow_stack = std::count(features.begin(), features.end(), "shstk");
  if (has_shadow_stack || status_number(proc(pid), "Seccomp:") == 1)
    throw Error(
        fmt::format("process {} has {}, under which attaching would kill it; start it with "
                    "`pagescope run --at signal`",
                    pid, has_shadow_stack ? "a shadow stack" : "strict seccomp"));
}

// The loader's own calls and the runtime's start-up are no time to load anything.
void wait_until_settled(pid_t pid, const Deadline& deadline) {
  constexpr double kLeastSeconds = 1;
  const auto age = [&] {
    timespec now{};
    clock_gettime(CLOCK_BOOTTIME, &now);
    return static_cast<double>(now.tv_sec) + static_cast<double>(now.tv_nsec) / 1e9 -
           std::atof(start_time_of(pid).c_str()) / static_cast<double>(sysconf(_SC_CLK_TCK));
  };
  while (age() < kLeastSeconds) deadline.wait_a_moment(pid, "it has only just started");
}

// `words` each end in a NUL.
void hand_over(const AttachRequest& request, const Injection& injection, const std::string& library,
               const std::string& words) {
  const pid_t pid = request.pid;
  const Host host(pid, injection.has_own_stacks);
  const std::string all_words = library + '\0' + words;
  for (int looks = 1;; ++looks) {
    require_running(pid);
    if (BorrowedThread thread(pid, request.deadline); !host.dlopen) {
      throw Error(
          fmt::format("process {0} does not use glibc as a shared library, so nothing can "
                      "be loaded into it; `pagescope snap {0}` reads its ledger",
                      pid));
    } else if (host.is_safe_moment(thread)) {
      const uint64_t data = thread.prepare(host.libc, all_words);
      if (!host.entry()) thread.call(host.dlopen, data, RTLD_NOW);
      const uint64_t entry = host.entry();
      if (!entry)
        throw Error(
            fmt::format("process {} could not load {}; may it read that file, and run "
                        "code from that folder?",
                        pid, library));
      return thread.call(entry, data + library.size() + 1, words.size());
    }
    if (looks % kLooksPerMoment)
      std::this_thread::sleep_for(std::chrono::microseconds(300));
    else
      request.deadline.wait_a_moment(
          pid,
          "its main thread was never at a safe point, so it was left untouched; try again, or "
          "start it with `pagescope run --at signal`");
  }
}

}  // namespace

void snapshot_by_injecting(const AttachRequest& request, const Injection& injection) {
  const pid_t pid = request.pid;
  require_running(pid);
  refuse_if_guarded(pid);
  wait_until_settled(pid, request.deadline);

  TargetFolder folder(pid);
  std::vector<std::string> files = injection.files;
  files.emplace_back(kLibrary);
  if (request.time && !std::count(files.begin(), files.end(), kProbe)) files.emplace_back(kProbe);
  const std::string libraries = folder.lend(files);
  const auto ask = [&](const auto& settings) {
    std::string words = fmt::format("{1}{0}{2}{0}{3}{0}{4:d}{0}", '\0', injection.runtime,
                                    libraries, folder.snapshot_path(), request.holders);
    for (const auto& [name, value] : settings)
      words += fmt::format("{1}{0}{2}{0}", '\0', name, value);
    hand_over(request, injection, libraries + '/' + kLibrary, words);
  };
  if (request.time) {
    ask(request.time->settings());
    wait_for_samples(request, folder);
  }
  ask(request.leave_on);

  std::optional<std::string> capture;
  for (bool has_ended = false; !(capture = folder.find_snapshot());) {
    if (has_ended) require_running(pid);
    has_ended = state_of(pid) == 'X' || state_of(pid) == 'Z';
    request.deadline.wait_a_moment(
        pid,
        "it is still busy, or in a long call of C code (raise --timeout, or try --no-holders)");
  }
  request.use(*capture);
  if (!request.leave_on.empty()) folder.keep_what_was_lent();
}

}  // namespace pagescope
