#include "recorder/time/sample_batch.h"

#include "format/message.h"

namespace pagescope::gc {
namespace {

constexpr size_t kSamplesPerChunk = 8192;
constexpr uint64_t kLeastRssChange = 256U << 10;

}  // namespace

uint64_t steady_microseconds() noexcept {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

SampleBatch::SampleBatch(CaptureWriter& capture, const TimeSettings& settings)
    : capture_(capture),
      capture_began_us_(steady_microseconds() - capture.elapsed_us()),
      record_{name_of(settings.mode), settings.interval, 0, capture.elapsed_us()} {}

void SampleBatch::add(const RawSample& sample, const std::string& thread_name) {
  const auto [entry, is_new] =
      threads_.try_emplace(sample.thread, Thread{static_cast<uint32_t>(record_.threads.size()), 0});
  Thread& thread = entry->second;
  if (is_new) record_.threads.push_back({static_cast<uint32_t>(sample.thread), {}});
  record_.threads[thread.place].name = thread_name;

  const uint64_t start_us = capture_began_us_ + record_.start_us;
  const format::TimeSample next{sample.time_us - std::min(sample.time_us, start_us), thread.place,
                                static_cast<uint32_t>(sample.stack), sample.count,
                                static_cast<uint32_t>(sample.activity)};
  if (!is_new && is_wait(sample.activity)) {
    format::TimeSample& last = record_.samples[thread.last_sample];
    const bool goes_on = next.after_us <= last.after_us + last.count * record_.interval;
    if (goes_on && last.stack == next.stack && last.activity == next.activity) {
      last.count += next.count;
      return;
    }
  }
  thread.last_sample = record_.samples.size();
  record_.samples.push_back(next);
}

// The reading before a change is kept too, since it shows when the change began.
void SampleBatch::add_rss(uint64_t bytes) {
  const format::RssReading before = std::exchange(rss_, {capture_.elapsed_us(), bytes});
  const auto [low, high] = std::minmax(bytes, written_rss_.bytes);
  if (high - low < kLeastRssChange) return;
  if (before.time_us > written_rss_.time_us) record_.rss.push_back(before);
  record_.rss.push_back(written_rss_ = rss_);
}

bool SampleBatch::is_full() const { return record_.samples.size() >= kSamplesPerChunk; }

void SampleBatch::write(uint32_t generation) {
  if (rss_.time_us > written_rss_.time_us) record_.rss.push_back(written_rss_ = rss_);
  record_.generation = generation;
  record_.end_us = capture_.elapsed_us();
  const bool is_taken = capture_.offer(format::ChunkKind::time_samples, 0, format::encode(record_));
  uint64_t dropped = record_.lost;
  for (const format::TimeSample& sample : record_.samples) dropped += sample.count;
  record_ = {record_.mode, record_.interval, 0, record_.end_us};
  if (!is_taken) record_.lost = dropped;
  threads_.clear();
}

}  // namespace pagescope::gc
