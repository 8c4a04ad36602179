#include "recorder/host/loaded_files.h"

#include <link.h>
#include <pthread.h>

#include <algorithm>
#include <mutex>

#include "base/proc.h"
#include "recorder/guard.h"

// The linker's names for the two ends of the library that holds this code.
extern "C" [[gnu::visibility("hidden")]] char __ehdr_start[], _end[];

namespace pagescope::gc {
namespace {

// glibc does not reset the lock on its list of files in a child, so a fork waits until no thread of
// ours holds that.
std::recursive_mutex*& listing_mutex() {
  static std::recursive_mutex* mutex = [] {
    pthread_atfork([] { listing_mutex()->lock(); }, [] { listing_mutex()->unlock(); },
                   [] { new (listing_mutex()) std::recursive_mutex; });
    return new std::recursive_mutex;
  }();
  return mutex;
}

Range extent_of(const dl_phdr_info& info) {
  Range extent{UINT64_MAX, 0};
  for (const auto* part = info.dlpi_phdr; part != info.dlpi_phdr + info.dlpi_phnum; ++part) {
    const uint64_t start = info.dlpi_addr + part->p_vaddr;
    if (part->p_type == PT_LOAD)
      extent = {std::min(extent.start, start), std::max(extent.end, start + part->p_memsz)};
  }
  return extent;
}

LoadedFile describe(const dl_phdr_info& info) {
  LoadedFile file{info.dlpi_name, info.dlpi_addr, extent_of(info), 0, {}};
  const auto own_copy = reinterpret_cast<uint64_t>(info.dlpi_tls_data);
  for (const auto* part = info.dlpi_phdr; part != info.dlpi_phdr + info.dlpi_phnum; ++part) {
    const uint64_t start = file.base + part->p_vaddr;
    const Range range{start, start + part->p_memsz};
    if (part->p_type == PT_LOAD && (part->p_flags & PF_W)) file.writable.push_back(range);
    if (part->p_type == PT_DYNAMIC) file.dynamic = start;
    if (part->p_type == PT_GNU_EH_FRAME) file.frame_table = start;
    if (part->p_type == PT_GNU_RELRO) file.read_only = range;
    if (part->p_type == PT_TLS && own_copy)
      file.thread_local_data = {own_copy, own_copy + part->p_memsz};
  }
  return file;
}

template <class Visit>
void for_each_header(Visit visit) {
  std::pair<Visit&, Relay> call{visit, {}};
  const auto look = [](dl_phdr_info* info, size_t, void* data) -> int {
    auto& self = *static_cast<decltype(call)*>(data);
    return !self.second.run([&] { self.first(*info); });
  };
  const std::lock_guard lock(*listing_mutex());
  dl_iterate_phdr(look, &call);
  call.second.rethrow();
}

template <class Matches>
LoadedFile find_loaded(Matches matches) {
  LoadedFile found;
  for_each_header([&](const dl_phdr_info& info) {
    if (!found && matches(info.dlpi_name, extent_of(info))) found = describe(info);
  });
  return found;
}

}  // namespace

std::string LoadedFile::name() const {
  return std::filesystem::path(path.empty() ? openable_path() : path).filename();
}

std::string LoadedFile::openable_path() const {
  std::error_code is_gone;
  return path.empty() ? std::filesystem::read_symlink(own_proc("exe"), is_gone).string() : path;
}

void for_each_loaded_file(const std::function<void(const LoadedFile&)>& visit) {
  for_each_header([&](const dl_phdr_info& info) { visit(describe(info)); });
}

std::vector<LoadedFile> loaded_files() {
  std::vector<LoadedFile> files;
  for_each_loaded_file([&](const LoadedFile& file) { files.push_back(file); });
  return files;
}

uint64_t count_loader_changes() {
  uint64_t changes = 0;
  for_each_header([&](const dl_phdr_info& info) { changes = info.dlpi_adds + info.dlpi_subs; });
  return changes;
}

Range own_library() noexcept {
  return {reinterpret_cast<uint64_t>(__ehdr_start), reinterpret_cast<uint64_t>(_end)};
}

LoadedFile loaded_file_at(uint64_t address) {
  return find_loaded([&](const char* /*path*/, Range extent) { return extent.contains(address); });
}

LoadedFile loaded_file_named(std::string_view part_of_path) {
  return find_loaded([&](std::string_view path, Range /*extent*/) {
    return path.find(part_of_path) != std::string_view::npos;
  });
}

}  // namespace pagescope::gc
