// Samples allocations, and follows each sample until it dies, also when compaction moves it.
#pragma once

#include <memory>

#include "recorder/site_table.h"
#include "ruby/heap_walk.h"

namespace pagescope::gc::ruby {

// Where Ruby keeps code that is not the user's.
struct RubyFolders {
  std::string library, commands;
};

// Samples into `table` until this is called again; null stops it.
void sample_into(std::shared_ptr<SiteTable> table, RubyFolders folders = {});
// Null if nothing is being sampled.
std::shared_ptr<SiteTable> sampled_table();

// At the end of every marking. Returns false if one went by unseen, so that the samples are lost.
bool drop_dead_samples();
Survivors surviving_samples(TypeNames& names);
// After the collection.
void write_sites(SiteTable& table, const Survivors& survivors, Snapshot& snapshot);

}  // namespace pagescope::gc::ruby
