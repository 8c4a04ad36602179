#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "base/memory_limit.h"
#include "base/quantities.h"
#include "capture/capture.h"
#include "recorder/output/serializer.h"
#include "recorder/session/session.h"

namespace pagescope::gc {
namespace {

namespace fs = std::filesystem;

struct Folder {
  Folder() { fs::create_directories(path); }
  ~Folder() { fs::remove_all(path); }

  const fs::path path = testing::TempDir() + "service " + std::to_string(getpid());
};

void write_snapshot(const std::shared_ptr<CaptureWriter>& capture, const char* trigger,
                    uint64_t pages) {
  SnapshotWriter snapshot(capture, trigger);
  Serializer serializer(snapshot);
  const pagescope_name type = snapshot.intern("Order");
  for (uint64_t page = 1; page <= pages; ++page) {
    pagescope_begin_page(&serializer, {page * page << 14, 16384, PAGESCOPE_PAGE_POOL, 16, 0});
    pagescope_write_empty(&serializer, page * 7919 % 1000, 0);
    pagescope_write_live(&serializer, type, 0, 0);
    pagescope_end_page(&serializer);
  }
  serializer.flush();
  snapshot.commit(true);
}

TEST(Quantities, SizesReadAsPeopleTypeThem) {
  EXPECT_EQ(parse_size("100MiB"), 100U << 20);
  EXPECT_EQ(parse_size(" 100 MB\r"), 100'000'000U);
  EXPECT_EQ(parse_size("1.5g"), 3U << 29);
  for (const char* bad : {"", "MiB", "-1", "1,5g", "1e99", "nan", "5 apples"})
    EXPECT_THROW(parse_size(bad), Error) << bad;
}

TEST(MemoryLimit, TheTightestGroupBindsAndItsIdleCacheIsRoom) {
  const Folder root;
  fs::create_directories(root.path / "pod/app");
  std::ofstream(root.path / "pod/app/memory.max") << "max\n";
  std::ofstream(root.path / "pod/memory.max") << "1000\n";
  std::ofstream(root.path / "pod/memory.current") << "900\n";
  std::ofstream(root.path / "pod/memory.stat") << "anon 600\ninactive_file 250\n";
  const MemoryLimit limit = cgroup_limit("0::/pod/app\n", root.path);
  EXPECT_EQ(limit.limit, 1000U);
  EXPECT_EQ(limit.room, 350U);
  EXPECT_EQ(cgroup_limit("0::/\n", root.path).limit, UINT64_MAX);
}

TEST(MemoryLimit, AContainerIsChargedForCacheThatNoProcessHasMapped) {
  const Folder root;
  fs::create_directories(root.path / "pod");
  std::ofstream(root.path / "pod/memory.max") << "1000\n";
  std::ofstream(root.path / "pod/memory.current") << "900\n";
  std::ofstream(root.path / "pod/memory.stat")
      << "anon 300\nfile 550\nkernel 50\nkernel_stack 5\nshmem 100\nfile_mapped 70\n";
  const ContainerUsage usage = container_usage("0::/pod\n", root.path).value();
  EXPECT_EQ(std::tuple(usage.limit, usage.usage, usage.page_cache, usage.tmpfs, usage.kernel),
            std::tuple(1000U, 900U, 380U, 100U, std::optional<uint64_t>(50)));
  EXPECT_FALSE(container_usage("0::/\n", root.path));
}

TEST(Ledger, AVastReservationIsNotScanned) {
  constexpr size_t kSize = size_t{1} << 37;
  void* vast = mmap(nullptr, kSize, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(vast, MAP_FAILED);
  *static_cast<char*>(vast) = 1;
  Residency residency;
  residency.freeze();
  for (const Mapping& mapping : residency.mappings()) EXPECT_LT(mapping.pages.size(), kSize >> 13);
  munmap(vast, kSize);
}

TEST(OverheadBudget, SnapshotsTakeTheirShareOfALongRun) {
  OverheadBudget budget(0.02);
  uint64_t spent = 0;
  uint64_t now = 0;
  for (; now < 1'000'000'000; now += 10'000) {
    if (!budget.allows(now, now % 50'000 == 0)) continue;
    spent += 30'000;
    budget.spend(now += 30'000, 30'000);
  }
  EXPECT_NEAR(static_cast<double>(spent) / now, 0.02, 0.001);
}

TEST(SizeCap, KeepsTheFirstTheNewestAndThePeakWithinTheCap) {
  const Folder folder;
  const std::string path = folder.path / "heap.pgs";
  constexpr uint64_t kCap = 64U << 10;
  const auto capture =
      std::make_shared<CaptureWriter>(path, RuntimeName{"vm", "1"}, Publish::as_written);
  capture->set_max_size(kCap);
  for (uint64_t round = 1; round <= 300; ++round) {
    write_snapshot(capture, round == 100 ? "peak" : "gc", round);
    ASSERT_LE(fs::file_size(path), kCap);
  }
  capture->close();
  const Capture read(path);
  EXPECT_TRUE(read.verify().empty());
  EXPECT_LT(read.snapshots().size(), 100U);
  EXPECT_EQ(read.load(0).pages.size(), 1U);
  EXPECT_EQ(read.load(read.choose_peak()).pages.size(), 100U);
  EXPECT_EQ(read.load(read.choose()).pages.size(), 300U);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path), {}), 1);
}

struct Idle final : Adapter {
  RuntimeName name() const override { return {"vm", "1"}; }
  void pause(const std::shared_ptr<Recording>& /*recording*/) override {}
} adapter;

TEST(Session, OneThatFailsAsItStartsIsOffAndItsCaptureSaysWhy) {
  const Folder folder;
  Settings settings;
  settings.out = folder.path / "heap.pgs";
  EXPECT_THROW(Session::start(settings, adapter, {}, [](Session&) { throw Error("no hook"); }),
               Error);
  EXPECT_EQ(Session::current(), nullptr);
  EXPECT_EQ(Capture(settings.out).failure().value_or(format::Ending{}).reason, "no hook");
}

TEST(Session, ThreadsMaySwitchItWhileOthersRecordAndTheWatcherFires) {
  const Folder folder;
  Settings settings;
  settings.out = folder.path / "heap.pgs";
  settings.set("at", "gc,every=1ms,signal");
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int round = 0; round < 50; ++round) {
        const auto session = Session::start(settings, adapter, {});
        guarded(
            [&] {
              write_snapshot(session->capture, "gc", 20);
              session->note_collection({}, true, 1);
              if (session->watcher.take_due()) session->watcher.served();
            },
            [](const char* reason) { EXPECT_NE(strstr(reason, "has been closed"), nullptr); });
        Session::stop();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(Session::current(), nullptr);
  EXPECT_FALSE(Capture(settings.out).bad_ending());
}

}  // namespace
}  // namespace pagescope::gc
