// Samples by size the large blocks that Ruby takes from malloc. A String is made before it has its
// data, so sampling objects alone would miss a few huge ones.
#pragma once

#include "recorder/sampling/block_samples.h"
#include "recorder/sampling/site_table.h"

namespace pagescope::gc::ruby {

// With the VM's lock held. Null stops it. Throws if Ruby's calls cannot be hooked.
void sample_blocks_into(SiteTable* table);

// Null if blocks are not being sampled.
const BlockSamples* sampled_blocks();

}  // namespace pagescope::gc::ruby
