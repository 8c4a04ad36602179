#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "format/pages.h"
#include "format/records.h"
#include "page_profiler.h"
#include "sweep_driver.h"

namespace pagescope::format {
namespace {

using Payloads = std::map<ChunkKind, std::vector<std::string>>;
// (name, page kind, state and flags) -> (objects, bytes)
using Tally = std::map<std::tuple<std::string, uint32_t, uint32_t>, std::pair<uint64_t, uint64_t>>;

// The chunks of each snapshot. This avoids the real reader, which could share a mistake with the
// recorder.
std::map<uint32_t, Payloads> read_chunks(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  EXPECT_EQ(decode_file_header(bytes.substr(0, kFileHeaderSize)), kVersion);
  std::map<uint32_t, Payloads> chunks;
  for (size_t at = kFileHeaderSize; at < bytes.size();) {
    const ChunkHeader header = decode_chunk_header(bytes.substr(at, kChunkHeaderSize)).value();
    at += kChunkHeaderSize;
    chunks[header.snapshot][header.kind].push_back(
        decode_chunk_payload(header, bytes.substr(at, header.stored_size)));
    at += header.stored_size;
  }
  return chunks;
}

void add_page(const EncodedPage& page, const std::map<uint32_t, std::string>& names, Tally& tally) {
  std::vector<format::Run> runs;
  decode_slots(page, runs);
  for (const auto& run : runs) {
    if (state_of(run.code) == PAGESCOPE_SLOT_EMPTY) continue;
    auto& [objects, bytes] = tally[{names.at(name_of(run.code)), page.header.kind, run.code & 15}];
    objects += run.count;
    bytes += run.count * run.size;
  }
}

Tally driven_heap() {
  const uint64_t each = uint64_t{DRIVER_ROUNDS} * DRIVER_TRIPLES;
  const uint64_t all = each * DRIVER_THREADS;
  Tally tally{{{"Shared", PAGESCOPE_PAGE_POOL, PAGESCOPE_SLOT_GARBAGE}, {all, all * 16}},
              {{"Shared", PAGESCOPE_PAGE_OLD, PAGESCOPE_SLOT_GARBAGE}, {all, all * 24}}};
  const uint32_t old = uint32_t{PAGESCOPE_SLOT_LIVE} | PAGESCOPE_OLD;
  for (int thread = 0; thread < DRIVER_THREADS; ++thread) {
    const std::string own = "Own" + std::to_string(thread);
    tally[{own, PAGESCOPE_PAGE_POOL, PAGESCOPE_SLOT_LIVE}] = {each, each * 16};
    tally[{own, PAGESCOPE_PAGE_OLD, old}] = {each, each * 4 * (DRIVER_TRIPLES + 1)};
  }
  return tally;
}

void expect_driven_heap(Payloads snapshot, const std::string& trigger, bool exact) {
  std::map<uint32_t, std::string> names;
  for (const std::string& payload : snapshot[ChunkKind::names])
    for (const Name& name : decode<Names>(payload).names) names[name.id] = name.text;
  EXPECT_EQ(names.size(), DRIVER_THREADS + 1U);

  Tally tally;
  std::set<uint64_t> addresses;
  for (const std::string& payload : snapshot[ChunkKind::pages]) {
    for (PageDecoder decoder(payload); !decoder.done();) {
      const EncodedPage page = decoder.next();
      EXPECT_TRUE(addresses.insert(page.header.address).second);
      add_page(page, names, tally);
    }
  }
  EXPECT_EQ(addresses.size(), 3U * DRIVER_THREADS * DRIVER_ROUNDS);
  EXPECT_EQ(tally, driven_heap());

  const auto commit = decode<Commit>(snapshot[ChunkKind::commit].at(0));
  EXPECT_EQ(commit.trigger, trigger);
  EXPECT_EQ(commit.exact, exact);
}

TEST(Hooks, EachSnapshotHoldsAllThatSeveralThreadsWrote) {
  const std::string path = testing::TempDir() + "driver " + std::to_string(getpid()) + ".pgs";
  pagescope_capture* capture = pagescope_open(path.c_str(), "driver", "1.0");
  EXPECT_EQ(drive_sweep(capture, "gc", 0), 1);
  EXPECT_EQ(drive_sweep(capture, "exit", 1), 1);
  pagescope_close(capture);

  auto chunks = read_chunks(path);
  std::remove(path.c_str());
  ASSERT_EQ(chunks.size(), 3U);
  EXPECT_EQ(decode<Process>(chunks[0][ChunkKind::process].at(0)).runtime, "driver");
  EXPECT_EQ(chunks[0][ChunkKind::end].size(), 1U);
  expect_driven_heap(std::next(chunks.begin())->second, "gc", false);
  expect_driven_heap(chunks.rbegin()->second, "exit", true);
}

TEST(Hooks, NullIsOffAndSilent) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(pagescope_begin_snapshot(nullptr, "gc"), nullptr);
  EXPECT_EQ(pagescope_begin_thread(nullptr), nullptr);
  EXPECT_EQ(pagescope_intern(nullptr, "Order", 5), 0U);
  EXPECT_EQ(drive_sweep(nullptr, "gc", 1), 0);
  pagescope_close(nullptr);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(Hooks, AMissingVersionIsNamed) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(pagescope_open("/dev/null", "driver", nullptr), nullptr);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), testing::HasSubstr("its version"));
}

TEST(Hooks, AFullDiskIsReportedOnceAndThenTheHooksAreOff) {
  testing::internal::CaptureStderr();
  pagescope_capture* capture = pagescope_open("/dev/full", "driver", "1.0");
  EXPECT_EQ(drive_sweep(capture, "gc", 1), 0);
  EXPECT_EQ(drive_sweep(capture, "gc", 1), 0);
  pagescope_close(capture);
  const std::string said = testing::internal::GetCapturedStderr();
  EXPECT_THAT(said, testing::HasSubstr("No space left"));
  EXPECT_EQ(std::count(said.begin(), said.end(), '\n'), 1);
}

}  // namespace
}  // namespace pagescope::format
