// Samples the calls of malloc and its relatives, and of mmap, and follows what is given back.
#pragma once

#include <memory>

#include "malloc/sites/block_samples.h"
#include "recorder/sampling/site_table.h"

namespace pagescope::gc {

// Blocks below this size are many, so beside a collector they are never sampled at a high rate.
constexpr uint64_t kLeastFullySampled = 2048;

// Null to stop. Nothing is hooked until the first table. One thread at a time.
void sample_malloc_into(std::shared_ptr<SiteTable> table) noexcept;

// Both are null while nothing is being sampled. A mapping's `bytes` is its own length.
const BlockSamples* sampled_blocks();
const BlockSamples* sampled_mappings();

}  // namespace pagescope::gc
