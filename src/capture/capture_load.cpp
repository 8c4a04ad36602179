// Decodes the chunks of one snapshot.
#include <fmt/core.h>

#include "base/error.h"
#include "capture/attribution.h"
#include "capture/capture.h"
#include "capture/limits.h"
#include "capture/native.h"
#include "capture/repeated_text.h"
#include "capture/shared_stacks.h"
#include "capture/snapshot_builder.h"
#include "runtimes/profile.h"

namespace pagescope {

using format::ChunkKind;
using format::Malformed;

namespace {

template <class Record>
std::vector<Record> records_of(const ChunkFile& file, const SnapshotEntry& entry, ChunkKind kind) {
  std::vector<Record> records;
  for (const Chunk& chunk : entry.chunks)
    if (chunk.header.kind == kind) records.push_back(format::decode<Record>(file.payload(chunk)));
  return records;
}

}  // namespace

Snapshot Capture::load(size_t index, Detail detail) const {
  try {
    return decode(snapshot(index), detail);
  } catch (const Malformed& cause) {
    throw Damaged(describe_damage(index, cause.what()) + (snapshots_.size() > 1
                                                              ? "; choose another with --snapshot"
                                                              : "; copy or record it again"));
  }
}

Snapshot Capture::decode(const SnapshotEntry& entry, Detail detail) const {
  if (entry.damage) throw Malformed(*entry.damage);
  check_snapshot_limits(file_, entry.chunks, entry.commit.rss.value_or(0));
  TypeTable types;
  for (const format::Names& record : records_of<format::Names>(file_, entry, ChunkKind::names))
    for (const format::Name& name : record.names) types.define(name.id, name.text);
  SnapshotBuilder builder(std::move(types), entry.commit.heaps.size(), detail);
  for (const Chunk& chunk : entry.chunks) {
    if (chunk.header.kind != ChunkKind::pages) continue;
    const std::string payload = file_.payload(chunk);
    for (format::PageDecoder pages(payload); !pages.done();) builder.add(pages.next());
  }
  Snapshot snapshot = std::move(builder).finish();
  attach_absent_bytes(snapshot,
                      records_of<format::NotResident>(file_, entry, ChunkKind::not_resident));
  attach_native(snapshot, records_of<format::Native>(file_, entry, ChunkKind::native));
  attach_holders(snapshot, records_of<format::Holders>(file_, entry, ChunkKind::holders));
  add_sites(snapshot, records_of<format::Sites>(file_, entry, ChunkKind::sites));
  check_native_stacks(snapshot);
  check_repeated_text(snapshot);
  return snapshot;
}

// Every later snapshot needs the same stacks, so damage to them costs only the sites.
void Capture::add_sites(Snapshot& snapshot, std::vector<format::Sites> sites) const {
  try {
    add_shared_stacks(sites, file_, loose_chunks(ChunkKind::stacks));
  } catch (const Malformed& cause) {
    snapshot.warnings.push_back(fmt::format(
        "the stacks in {} are damaged ({}), so sites are left out", path(), cause.what()));
    return;
  }
  attach_sites(snapshot, sites);
  if (const RuntimeProfile* profile = profile_of(process()); profile && snapshot.samples)
    profile->name_packages(*snapshot.samples);
}

}  // namespace pagescope
