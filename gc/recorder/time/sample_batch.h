// Gathers samples and readings of RSS into chunks.
#pragma once

#include <map>

#include "recorder/time/generation.h"

namespace pagescope::gc {

// By the steady clock. It is safe in a signal handler.
uint64_t steady_microseconds() noexcept;

class SampleBatch {
 public:
  SampleBatch(CaptureWriter& capture, const TimeSettings& settings);

  void add(const RawSample& sample, const std::string& thread_name);
  void add_rss(uint64_t bytes);
  void add_lost(uint64_t count) { record_.lost += count; }

  bool is_full() const;
  void write(uint32_t generation);

 private:
  struct Thread {
    uint32_t place;
    size_t last_sample;
  };

  CaptureWriter& capture_;
  const uint64_t capture_began_us_;
  format::TimeSamples record_;
  std::map<pid_t, Thread> threads_;
  format::RssReading rss_, written_rss_;
};

}  // namespace pagescope::gc
