#include "capture/capture.h"

#include <gmock/gmock.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/error.h"
#include "support/capture_builder.h"

namespace pagescope::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// As in "A:3 B:1": the live objects of each tally.
std::string live_objects(const Capture& capture, size_t index) {
  const Snapshot snapshot = capture.load(index);
  std::string text;
  for (const Page& page : snapshot.pages)
    for (const Tally& tally : page.tallies)
      text += (text.empty() ? "" : " ") + snapshot.types.names()[index_of(tally.type)] + ":" +
              std::to_string(tally.live);
  return text;
}

std::string error_of_path(const std::string& path) try {
  const Capture capture(path);
  capture.load(capture.choose());
  return "no error";
} catch (const Error& error) {
  return error.what();
}

std::string error_of(const std::string& bytes) {
  return error_of_path(Scratch().write("heap.pgs", bytes));
}

struct TwoSnapshots {
  TwoSnapshots() {
    CaptureBuilder builder;
    ends.push_back(builder.snapshot({"A"}, {pool(32, {live(1, 3)})}).bytes().size());
    ends.push_back(builder.snapshot({"B"}, {pool(32, {live(1, 5)})}).bytes().size());
    bytes = builder.end().bytes();
  }
  std::vector<std::string> contents{"A:3", "B:5"};
  std::vector<size_t> ends;
  std::string bytes;
};

TEST(Capture, InterleavedSnapshotsAreNumberedByCommitAndKeepTheirOwnNames) {
  const uint32_t highest = (1U << 28) - 1;
  const Capture capture = CaptureBuilder()
                              .pages(7, {pool(16, {live(highest, 2), live(4095, 1), live(0, 9)})})
                              .names(40, {{highest, "Other"}})
                              .pages(40, {pool(16, {live(highest, 4)})})
                              .commit(40, 2)
                              .names(7, {{highest, "A"}, {4095, "B"}})
                              .commit(7, 2)
                              .end()
                              .open();
  EXPECT_EQ(live_objects(capture, 0), "Other:4");
  EXPECT_EQ(live_objects(capture, 1), "(unknown):9 A:2 B:1");
  EXPECT_THAT(capture.verify(), IsEmpty());
}

TEST(Capture, TypesWithEqualNamesMerge) {
  EXPECT_EQ(live_objects(capture_of({"A", "A"}, {pool(16, {live(1, 2), live(2, 3)})}), 0), "A:5");
}

TEST(Capture, UnknownChunksAreSkippedButCountedAndVerified) {
  CaptureBuilder builder;
  builder.pages(1, {pool(16, {live(0, 2)})}).chunk(format::ChunkKind{99}, 1, "from the future");
  const size_t in_unknown_chunk = builder.bytes().size() - 1;
  std::string bytes = builder.commit(1, 2).end().bytes();
  EXPECT_THAT(open_capture(bytes).verify(), IsEmpty());
  bytes[in_unknown_chunk] ^= 1;
  EXPECT_EQ(live_objects(open_capture(bytes), 0), "(unknown):2");
  EXPECT_THAT(open_capture(bytes).verify(), ElementsAre(HasSubstr("checksum")));
}

TEST(Capture, ChoosesTheLastExactSnapshotElseTheLast) {
  CaptureBuilder builder;
  EXPECT_EQ(builder.snapshot({}, {}, false).snapshot({}, {}, false).open().choose(), 1U);
  const Capture capture = builder.snapshot({}, {}, true).snapshot({}, {}, false).open();
  EXPECT_EQ(capture.choose(), 2U);
  EXPECT_EQ(capture.choose(3), 3U);
  EXPECT_THROW(capture.choose(4), Error);
}

TEST(Capture, TruncatedCaptureKeepsCompleteSnapshots) {
  const TwoSnapshots whole;
  for (size_t size = 0; size < whole.bytes.size(); ++size) {
    const std::string cut = whole.bytes.substr(0, size);
    if (size < whole.ends[0]) {
      EXPECT_NE(error_of(cut), "no error") << size;
      continue;
    }
    const Capture capture = open_capture(cut);
    const size_t last = size < whole.ends[1] ? 0 : 1;
    ASSERT_EQ(capture.choose(), last) << size;
    EXPECT_EQ(live_objects(capture, last), whole.contents[last]);
    EXPECT_THAT(capture.warnings(last), ElementsAre(HasSubstr("was the process killed")));
  }
  EXPECT_THAT(open_capture(whole.bytes.substr(0, whole.ends[1] - 1)).warnings(0),
              ElementsAre(testing::EndsWith("heap.pgs ends in the middle of snapshot 1 (was the "
                                            "process killed?); reporting snapshot 0")));
}

TEST(Capture, SnapshotLoadsWithoutTheOthers) {
  TwoSnapshots whole;
  const Chunk first_pages = open_capture(whole.bytes).snapshots()[0].chunks[0];
  whole.bytes[end_of(first_pages) - 1] ^= 1;
  const Capture capture = open_capture(whole.bytes);
  EXPECT_EQ(live_objects(capture, 1), "B:5");
  EXPECT_THROW(capture.load(0), Damaged);
}

TEST(Capture, InconsistentSnapshotsAreRefused) {
  TestPage page = pool(16, {live(1, 1)});
  page.header.address = kPageBytes;
  EXPECT_THAT(error_of(CaptureBuilder().snapshot({"A"}, {page, page}).bytes()),
              HasSubstr("two pages overlap"));
  EXPECT_THAT(error_of(CaptureBuilder().snapshot({}, {page}).bytes()), HasSubstr("has no name"));
  EXPECT_THAT(error_of(CaptureBuilder().names(1, {{1, "A"}, {1, "B"}}).commit(1, 1).bytes()),
              HasSubstr("same id"));
  EXPECT_THAT(error_of(CaptureBuilder().names(1, {}).commit(1, 2).bytes()),
              HasSubstr("1 chunks in place of 2"));
}

TEST(Capture, ErrorsSayWhatTheFileIs) {
  EXPECT_THAT(error_of(""), HasSubstr("is empty"));
  EXPECT_THAT(error_of("{}"), HasSubstr("not a pagescope capture"));
  EXPECT_THAT(error_of("\x89PGS\n\x1a\n and the rest"), HasSubstr("copied as text"));
  EXPECT_THAT(error_of(CaptureBuilder().end().bytes()), HasSubstr("has no snapshot"));
  EXPECT_THAT(error_of_path(testing::TempDir()), HasSubstr("is a folder"));
  EXPECT_THAT(error_of_path(Scratch().path("absent")), HasSubstr("No such file"));

  std::string newer = std::string(format::kMagic) + std::string("\x63\0\0\0", 4);
  const uint32_t checksum = XXH32(newer.data(), newer.size(), 0);
  newer.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
  EXPECT_THAT(error_of(newer), HasSubstr("newer format version 99"));
}

}  // namespace
}  // namespace pagescope::test
