#include "recorder/output/snapshot_writer.h"

#include <algorithm>

#include "base/proc.h"
#include "recorder/memory/budget.h"
#include "recorder/output/chunk_batch.h"

namespace pagescope::gc {
namespace {

constexpr size_t kListBytes = 256U << 10;

// Up to this many bytes of names are kept in the capture's table, which snapshots share. The rest
// are "passing": they are written as they come, with ids that the table never reaches.
constexpr size_t kMostKeptNameBytes = 1U << 20;
constexpr size_t kBytesPerKeptName = 192;
constexpr pagescope_name kFirstPassingName = 1U << 24;
constexpr uint32_t kMostPassingNames = 2'000'000;
constexpr std::string_view kOtherTypes = "(other types)";

constexpr uint64_t kLeastAbsentBytes = 64U << 10;

}  // namespace

SnapshotWriter::SnapshotWriter(std::shared_ptr<CaptureWriter> capture, std::string trigger)
    : capture_(std::move(capture)), number_(capture_->next_snapshot_number()) {
  commit_.trigger = std::move(trigger);
  commit_.time_us = capture_->elapsed_us();
  commit_.rss = resident_bytes();
  budget::note_rss(commit_.rss.value_or(0));
}

SnapshotWriter::~SnapshotWriter() {
  if (!is_handed_over_) guarded([&] { drop_locked(); }, [](const char*) {});
  for (const pagescope_name name : names_) capture_->names().release(name);
}

pagescope_name SnapshotWriter::intern(std::string_view text) {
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

pagescope_name SnapshotWriter::name_without_keeping(std::string_view text) {
  const pagescope_name name = kFirstPassingName + passing_count_++;
  passing_names_.names.push_back({name, std::string(text)});
  passing_bytes_ += sizeof(format::Name) + text.size();
  if (passing_bytes_ >= kListBytes) flush_lists();
  return name;
}

void SnapshotWriter::flush_lists() {
  passing_bytes_ = 0;
  if (!passing_names_.names.empty())
    add_locked(format::ChunkKind::names, format::encode(std::exchange(passing_names_, {})));
  if (!not_resident_.pages.empty())
    add_locked(format::ChunkKind::not_resident, format::encode(std::exchange(not_resident_, {})));
}

void SnapshotWriter::add(format::ChunkKind kind, std::string payload) {
  const std::lock_guard lock(mutex_);
  add_locked(kind, std::move(payload));
}

void SnapshotWriter::add_locked(format::ChunkKind kind, std::string payload) {
  if (failed_ || is_dropped_) return;
  if (capture_->offer(kind, number_, std::move(payload)))
    ++commit_.chunks;
  else
    drop_locked();
}

void SnapshotWriter::drop() {
  const std::lock_guard lock(mutex_);
  drop_locked();
}

void SnapshotWriter::drop_locked() {
  if (!std::exchange(is_dropped_, true)) capture_->withdraw(number_, commit_.chunks);
}

void SnapshotWriter::open_offers() {
  if (const auto& survey = ledger_->malloc_survey(); survey && is_new_own)
    offers_ = std::make_unique<Offers>(*survey, ledger_->residency());
}

void SnapshotWriter::weigh_pages(const std::vector<Weight>& weights) {
  const std::lock_guard lock(mutex_);
  for (const auto& [page, live_bytes] : weights) {
    if (offers_ && page.address % 2 == 0) offers_->add_data(page.address);
    const uint64_t absent = ledger_ ? ledger_->add_page(page, live_bytes) : 0;
    if (absent < kLeastAbsentBytes) continue;
    not_resident_.pages.push_back({page.address, absent});
    if (not_resident_.pages.size() * sizeof(format::AbsentBytes) >= kListBytes) flush_lists();
  }
}

void SnapshotWriter::omit(std::string_view sentence) {
  const std::lock_guard lock(mutex_);
  std::vector<std::string>& said = commit_.omissions;
  if (std::find(said.begin(), said.end(), sentence) == said.end()) said.emplace_back(sentence);
}

void SnapshotWriter::fail(const char* reason) noexcept {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(failed_, true)) guarded([&] { failure_ = reason; }, [](const char*) {});
}

void SnapshotWriter::add_names() {
  std::vector<pagescope_name> ids(names_.begin(), names_.end());
  std::sort(ids.begin(), ids.end());
  ChunkBatch<format::Names> batch(*this, format::ChunkKind::names);
  for (const pagescope_name id : ids) {
    const format::Name name{id, capture_->names().text(id)};
    batch.add(&format::Names::names, name, name.text.size());
  }
  batch.flush();
}

bool SnapshotWriter::hand_over(bool exact) {
  add_names();
  const std::lock_guard lock(mutex_);
  if (failed_) throw Error(failure_);
  flush_lists();
  commit_.exact = exact;
  if (ledger_) commit_.rss = commit_.ledger.emplace(ledger_->finish()).rss;
  is_handed_over_ =
      !is_dropped_ && capture_->offer(format::ChunkKind::commit, number_, format::encode(commit_));
  if (is_handed_over_) {
    capture_->committed(number_, trigger_of(commit_));
    return true;
  }
  drop_locked();
  capture_->count_dropped_snapshot();
  if (commit_.ledger)
    capture_->add_record(
        format::ChunkKind::early_ledger,
        format::encode(format::EarlyLedger{commit_.trigger, commit_.time_us, *commit_.ledger}));
  return false;
}

bool SnapshotWriter::commit(bool exact) {
  const bool is_whole = hand_over(exact);
  capture_->flush();
  return is_whole;
}

}  // namespace pagescope::gc
