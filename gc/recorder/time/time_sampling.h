// Starts and stops the process's one sampler of time.
#pragma once

#include <chrono>
#include <memory>

#include "recorder/time/stack_reader.h"

namespace pagescope::gc {

// Returns once the threads are being sampled, and throws Error if they cannot be. With a `lifetime`
// in the settings, a capture that nobody has asked for by then is removed.
void start_time_sampling(const std::shared_ptr<CaptureWriter>& capture,
                         const TimeSettings& settings, StackReader& reader);

// Throws the Error that start_time_sampling() would, if a sampling is under way.
void require_no_time_sampling();

// Only if it samples into that capture; null is for any. It waits at most `patience` for the last
// samples and their names, and only the first call does. It takes no lock, so it may be called
// wherever a signal has struck.
void stop_time_sampling(const CaptureWriter* capture,
                        std::chrono::milliseconds patience = std::chrono::seconds(30)) noexcept;

}  // namespace pagescope::gc
