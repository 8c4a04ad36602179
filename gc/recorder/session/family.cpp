#include "recorder/session/family.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>

#include "base/descriptor.h"
#include "base/proc.h"

namespace pagescope::gc {
namespace {

constexpr size_t kMostProcesses = 256;
constexpr std::chrono::milliseconds kLongestReading{250};

pid_t first_process = 0;  // a forked child inherits it
std::atomic<bool> has_forked = false;

}  // namespace

void follow_forks() {
  if (first_process) return;
  first_process = getpid();
  pthread_atfork([] { has_forked = true; }, nullptr, nullptr);
}

std::vector<format::ProcessShare> read_family() {
  if (!has_forked) return {};
  std::vector<pid_t> processes = descendants_of(first_process);
  if (processes.empty() || processes.size() >= kMostProcesses) return {};
  processes.push_back(first_process);
  const auto deadline = std::chrono::steady_clock::now() + kLongestReading;
  std::vector<format::ProcessShare> family;
  for (const pid_t pid : processes) {
    if (std::chrono::steady_clock::now() > deadline) return {};
    if (const auto kib = number_after(read_file(proc(pid) / "smaps_rollup"), "\nPss:"))
      family.push_back({static_cast<uint64_t>(pid), *kib << 10});
  }
  return family;
}

}  // namespace pagescope::gc
