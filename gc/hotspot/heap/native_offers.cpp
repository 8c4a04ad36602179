#include "hotspot/heap/native_offers.h"

#include "hotspot/heap/liveness.h"
#include "recorder/host/local_symbols.h"

namespace pagescope::gc::hotspot {

NativeOffers::NativeOffers(Heap& heap, Liveness& liveness, Offers& offers)
    : heap_(heap), liveness_(liveness), offers_(offers) {
  offers.ignore({heap.layout.heap.start, heap.layout.heap.end});
  heap.classes.each_loader([&](const Loader& loader) {
    if (heap.classes.object_of(loader)) return;
    heap.classes.each_class(loader, [&](Address klass) {
      const std::string_view name = internal_name(heap.layout, heap.memory, klass);
      const char* action = name == "jdk/internal/ref/Cleaner"                           ? "thunk"
                           : name == "jdk/internal/ref/CleanerImpl$PhantomCleanableRef" ? "action"
                                                                                        : nullptr;
      if (action && heap.classes.constants_of(klass))
        cleaners_.push_back({klass, heap.classes.offset_of(klass, "referent"),
                             heap.classes.offset_of(klass, action)});
    });
  });
}

// The action has the address too, and stays alive after the buffer or stream that it is for.
void NativeOffers::note_cleaner(Address object, const Cleaner& cleaner) {
  const Address referent = heap_.reference_at(object + cleaner.referent);
  if (const Address action = heap_.reference_at(object + cleaner.action))
    offers_.reclassify(
        action, referent && liveness_.is_live(referent) ? Claim::cleaner : Claim::finalizable);
}

// JDK 17 has a pointer to each of four pools. Later ones have an array of them.
void offer_compiler_arenas(const Layout& layout, SnapshotWriter& snapshot) {
  constexpr std::string_view kArray = "_ZN9ChunkPool6_poolsE";
  constexpr uint64_t kArrayBytes = 64;
  static const auto& pools = *new std::map<std::string_view, uint64_t>(
      find_local_symbols(reinterpret_cast<void*>(layout.loader.first),
                         {kArray, "_ZN9ChunkPool11_large_poolE", "_ZN9ChunkPool12_medium_poolE",
                          "_ZN9ChunkPool11_small_poolE", "_ZN9ChunkPool10_tiny_poolE"}));
  for (const auto& [symbol, start] : pools)
    snapshot.offers()->add_words(snapshot.intern("(compiler arenas)"), Claim::pool, 0,
                                 {start, start + (symbol == kArray ? kArrayBytes : sizeof start)});
}

}  // namespace pagescope::gc::hotspot
