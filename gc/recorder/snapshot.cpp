#include "recorder/snapshot.h"

#include <algorithm>

#include "recorder/budget.h"
#include "recorder/chunk_batch.h"
#include "recorder/process_memory.h"

namespace pagescope::gc {
namespace {

constexpr size_t kMaxWaitingBytes = 3U << 20;
constexpr size_t kListBytes = 256U << 10;

// Names are shared with other snapshots up to this many bytes. The rest are written as they come,
// with ids that the capture's table never reaches.
constexpr size_t kMostKeptNameBytes = 1U << 20;
constexpr size_t kBytesPerKeptName = 192;
constexpr pagescope_name kFirstPassingName = 1U << 24;
constexpr uint32_t kMostPassingNames = 2'000'000;
constexpr std::string_view kOtherTypes = "(other types)";

constexpr uint64_t kLeastAbsentBytes = 64U << 10;

}  // namespace

Snapshot::Snapshot(std::shared_ptr<Capture> capture, std::string trigger)
    : capture_(std::move(capture)), number_(capture_->next_snapshot_number()) {
  commit_.trigger = std::move(trigger);
  commit_.time_us = capture_->elapsed_us();
  commit_.rss = resident_bytes();
  budget::note_rss(commit_.rss.value_or(0));
}

Snapshot::~Snapshot() {
  for (const pagescope_name name : names_) capture_->names().release(name);
}

pagescope_name Snapshot::intern(std::string_view text) {
  text = text.substr(0, format::kMaxNameBytes);
  const pagescope_name name = capture_->names().acquire(text);
  std::unique_lock lock(mutex_);
  const bool is_known = names_.count(name);
  if (!is_known && (name_bytes_ < kMostKeptNameBytes || text == kOtherTypes)) {
    names_.insert(name);
    name_bytes_ += kBytesPerKeptName + text.size();
    return name;
  }
  capture_->names().release(name);
  if (is_known) return name;
  if (passing_count_ < kMostPassingNames) return name_without_keeping(text);
  lock.unlock();
  omit("there are too many types to name them all, so the rest are listed as (other types)");
  return intern(kOtherTypes);
}

pagescope_name Snapshot::name_without_keeping(std::string_view text) {
  const pagescope_name name = kFirstPassingName + passing_count_++;
  passing_names_.names.push_back({name, std::string(text)});
  passing_bytes_ += sizeof(format::Name) + text.size();
  if (passing_bytes_ >= kListBytes) flush_lists();
  return name;
}

void Snapshot::flush_lists() {
  passing_bytes_ = 0;
  if (!passing_names_.names.empty())
    add_locked(format::ChunkKind::names, format::encode(std::exchange(passing_names_, {})));
  if (!not_resident_.pages.empty())
    add_locked(format::ChunkKind::not_resident, format::encode(std::exchange(not_resident_, {})));
}

void Snapshot::add(format::ChunkKind kind, std::string payload) {
  const std::lock_guard lock(mutex_);
  add_locked(kind, std::move(payload));
}

void Snapshot::add_locked(format::ChunkKind kind, std::string payload) {
  if (failed_) return;
  waiting_bytes_ += payload.capacity();
  waiting_.push_back({kind, std::move(payload)});
  if (waiting_bytes_ > kMaxWaitingBytes || !budget::allows(waiting_bytes_ / 2)) write_waiting();
}

void Snapshot::weigh_page(const format::PageHeader& page, uint64_t live_bytes) {
  const std::lock_guard lock(mutex_);
  const uint64_t absent = ledger_ ? ledger_->add_page(page, live_bytes) : 0;
  if (absent < kLeastAbsentBytes) return;
  not_resident_.pages.push_back({page.address, absent});
  if (not_resident_.pages.size() * sizeof(format::AbsentBytes) >= kListBytes) flush_lists();
}

void Snapshot::omit(std::string_view sentence) {
  const std::lock_guard lock(mutex_);
  std::vector<std::string>& said = commit_.omissions;
  if (std::find(said.begin(), said.end(), sentence) == said.end()) said.emplace_back(sentence);
}

void Snapshot::fail(const char* reason) noexcept {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(failed_, true)) guarded([&] { failure_ = reason; }, [](const char*) {});
}

void Snapshot::write_waiting() {
  for (const Payload& payload : std::exchange(waiting_, {})) {
    capture_->write(payload.kind, number_, payload.bytes);
    ++commit_.chunks;
  }
  waiting_bytes_ = 0;
}

void Snapshot::add_names() {
  std::vector<pagescope_name> ids(names_.begin(), names_.end());
  std::sort(ids.begin(), ids.end());
  ChunkBatch<format::Names> batch(*this, format::ChunkKind::names);
  for (const pagescope_name id : ids) {
    const format::Name name{id, capture_->names().text(id)};
    batch.add(&format::Names::names, name, name.text.size());
  }
  batch.flush();
}

void Snapshot::commit(bool exact) {
  add_names();
  const std::lock_guard lock(mutex_);
  if (failed_) throw Failure(failure_);
  flush_lists();
  write_waiting();
  commit_.exact = exact;
  if (ledger_) commit_.rss = commit_.ledger.emplace(ledger_->finish()).rss;
  capture_->write(format::ChunkKind::commit, number_, format::encode(commit_));
  capture_->committed(number_, commit_.trigger);
}

}  // namespace pagescope::gc
