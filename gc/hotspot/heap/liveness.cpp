#include "hotspot/heap/liveness.h"

#include "recorder/marking/marker.h"

namespace pagescope::gc::hotspot {
namespace {

// Java's objects as the marker sees them.
class LiveGraph {
 public:
  using Lane = MarkingLane<LiveGraph>;

  LiveGraph(Heap heap, const Internals* internals, std::deque<Address>& stack_chunks)
      : heap_(std::move(heap)), internals_(internals), stack_chunks_(stack_chunks) {}

  bool can_be_deferred(Address object) { return heap_.object_at(object).size > sizeof(Address); }

  [[gnu::always_inline]] void scan(Address address, uint32_t piece, Lane& lane) {
    const auto [type, size] = heap_.class_and_size_at(address);
    Loader* const loader = type.loader;
    if (type.kind == Class::Kind::plain)
      scan_fields(address, type, lane);
    else if (type.kind == Class::Kind::references)
      scan_slots(address, heap_.elements_of(address, type), piece, lane);
    else if (type.kind != Class::Kind::primitives)
      scan_special({address, type, size}, piece, lane);
    keep(loader, lane);
  }

 private:
  [[gnu::always_inline]] void scan_fields(Address object, const Class& type, Lane& lane) {
    type.each_reference(
        heap_.layout.object.reference_size, [&](Offset field) __attribute__((always_inline)) {
          lane.mark(heap_.reference_at(object + field));
        });
  }

  [[gnu::always_inline]] void scan_slots(Address object, Range all, uint32_t piece,
                                         Lane& lane) const {
    const Range slots = Heap::piece_of(all, piece);
    if (piece == 0 && slots.end < all.end) lane.continue_with(object, Heap::pieces_in(all));
    heap_.each_in(slots, [&](Address element) { lane.mark(element); });
  }

  [[gnu::noinline]] void scan_special(const Object& object, uint32_t piece, Lane& lane) {
    const Class::Kind kind = object.type.kind;
    if (kind == Class::Kind::stack_chunk && lane.leaves_to_leader(object.address)) return;
    scan_slots(object.address, heap_.slots_of(object), piece, lane);
    if (piece != 0) return;
    scan_fields(object.address, object.type, lane);
    Classes& classes = heap_.classes;
    if (kind == Class::Kind::mirror)
      keep(classes.loader_of_class(load<Address>(object.address + heap_.layout.mirror.klass)),
           lane);
    if (kind == Class::Kind::loader) keep(classes.loader_of_object(object.address), lane);
    if (kind == Class::Kind::stack_chunk) scan_frames(object, lane);
  }

  void scan_frames(const Object& chunk, Lane& lane) {
    if (stack_chunks_.size() * sizeof(Address) < budget::for_detail() / 4)
      stack_chunks_.push_back(chunk.address);
    if (internals_)
      internals_->each_of_stack_chunk(chunk.address, chunk.type.klass,
                                      [&](Address local) { lane.mark(local); });
  }

  void keep(Loader* loader, Lane& lane) {
    if (loader && !loader->is_live() && loader->set_live()) mark_classes(*loader, lane);
  }

  [[gnu::noinline]] void mark_classes(const Loader& loader, Lane& lane) const {
    const Classes& classes = heap_.classes;
    lane.mark(classes.object_of(loader));
    classes.each_class(loader, [&](Address klass) {
      lane.mark(classes.mirror_of(klass));
      lane.mark(classes.resolved_references_of(klass));
    });
  }

  Heap heap_;
  const Internals* const internals_;
  std::deque<Address>& stack_chunks_;
};

}  // namespace

struct Liveness::Marking {
  Marking(LiveGraph graph, AddressSet& marks) : marker(std::move(graph), marks, {&crew}) {}

  Crew crew;
  Marker<LiveGraph> marker;
};

Liveness::Liveness(const Heap& heap, const Internals* internals)
    : marking_(std::make_unique<Marking>(LiveGraph(heap, internals, stack_chunks), marks_)) {}

Liveness::~Liveness() = default;

void Liveness::add_root(Address root) { marking_->marker.add_root(root); }

void Liveness::trace() { marking_->marker.drain(); }

void Liveness::finish() {
  trace();
  marking_.reset();
}

}  // namespace pagescope::gc::hotspot
