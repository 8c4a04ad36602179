// The walk over 10 million objects in memory laid out as Julia's, beside reading their headers.
#include <benchmark/benchmark.h>

#include <random>

#include "base/temporary_file.h"
#include "julia/made_up_heap.h"
#include "recorder/output/serializer.h"

namespace pagescope::gc::julia {
namespace {

constexpr uint32_t kSlotSize = 32;
constexpr size_t kSlots = (kMadeUpPageSize - kFirstSlot) / kSlotSize;
constexpr size_t kPages = 10'000'000 / kSlots;
constexpr uint64_t kOldAndMarked = 3;

MadeUpHeap heap_of(uint64_t types, uint64_t one_live_in) {
  MadeUpHeap heap(kPages);
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same heap every time
  std::vector<uint64_t> headers(kSlots);
  for (uint64_t object = 0; heap.pages.size() < kPages; heap.add_page(kSlotSize, headers))
    for (uint64_t& header : headers)
      header =
          object++ % one_live_in ? kFreeSlot : made_up_header(1 + random() % types, kOldAndMarked);
  return heap;
}

void read_headers(benchmark::State& state, const MadeUpHeap& heap) {
  while (state.KeepRunning()) {
    uint64_t sum = 0;
    for (const PoolPage& page : heap.pages)
      for (uint64_t slot = page.start + kFirstSlot; slot < page.fresh; slot += page.slot_size)
        sum += *reinterpret_cast<const uint64_t*>(slot);  // NOLINT(performance-no-int-to-ptr)
    benchmark::DoNotOptimize(sum);
  }
}

// Each page is read, encoded and weighed. Compressing and writing follow the pause.
void walk(benchmark::State& state, const MadeUpHeap& heap, bool with_writing) {
  const TemporaryFile file;
  const auto capture =
      std::make_shared<CaptureWriter>(file.path(), RuntimeName{"bench", "1"}, Publish::as_written);
  while (state.KeepRunning()) {
    state.PauseTiming();
    SnapshotWriter snapshot(capture, "api");
    snapshot.open_ledger().freeze();
    state.ResumeTiming();
    Serializer serializer(snapshot);
    MadeUpTypes types;
    SlotReader slots(types);
    for (const PoolPage& page : heap.pages) {
      slots.read(page);
      slots.write_to(serializer,
                     {page.start, kMadeUpPageSize, PAGESCOPE_PAGE_POOL, kSlotSize, kFirstSlot});
    }
    serializer.flush();
    if (with_writing) snapshot.commit(true);
  }
}

}  // namespace
}  // namespace pagescope::gc::julia

int main(int argc, char** argv) {
  namespace julia = pagescope::gc::julia;
  benchmark::Initialize(&argc, argv);
  const julia::MadeUpHeap dense = julia::heap_of(1, 1);
  const julia::MadeUpHeap mixed = julia::heap_of(3, 1);
  const julia::MadeUpHeap sparse = julia::heap_of(1, 200);
  for (const auto& [name, heap] :
       {std::pair("dense", &dense), {"mixed", &mixed}, {"sparse", &sparse}}) {
    benchmark::RegisterBenchmark((std::string(name) + "/read").c_str(), julia::read_headers,
                                 std::cref(*heap));
    benchmark::RegisterBenchmark((std::string(name) + "/walk").c_str(), julia::walk,
                                 std::cref(*heap), true);
    benchmark::RegisterBenchmark((std::string(name) + "/pause").c_str(), julia::walk,
                                 std::cref(*heap), false);
  }
  benchmark::RunSpecifiedBenchmarks();
}
