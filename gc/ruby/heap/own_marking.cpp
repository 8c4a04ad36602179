#include "ruby/heap/own_marking.h"

#include "base/proc.h"
#include "recorder/tracing/marker.h"
#include "ruby/heap/heap_walk.h"

namespace pagescope::gc::ruby {
namespace {

uint64_t count_references(Value object) {
  uint64_t count = 0;
  rb_objspace_reachable_objects_from(
      object, [](Value, void* sum) { ++*static_cast<uint64_t*>(sum); }, &count);
  return count;
}

struct Marking {
  static bool can_be_deferred(Value /*object*/) { return true; }
  static void on_child(Value object, void* data) {
    Marking& self = *static_cast<Marking*>(data);
    if (vm.is_object(object)) self.relay.run([&] { self.marker.mark(object); });
  }
  void scan(Value object, uint32_t /*piece*/) {
    rb_objspace_reachable_objects_from(object, on_child, this);
    relay.rethrow();
  }

  AddressSet& marks;
  Marker<Marking> marker{*this, marks};
  Relay relay{};
};

}  // namespace

bool has_huge_container() {
  budget::note_rss(resident_bytes().value_or(0));
  const uint64_t most_bytes = budget::for_detail() / 2;
  bool is_found = false;
  for_each_object([&](Value object) {
    is_found = is_found || (may_have_data(object) && kind_of(object) != kString &&
                            rb_obj_memsize_of(object) > most_bytes &&
                            count_references(object) * sizeof(Value) > most_bytes);
  });
  return is_found;
}

void mark_reachable(AddressSet& marks) {
  Marking marking{marks};
  rb_objspace_reachable_objects_from_root(
      [](const char* /*kind*/, Value root, void* data) { Marking::on_child(root, data); },
      &marking);
  marking.relay.rethrow();
  marking.marker.drain();
}

}  // namespace pagescope::gc::ruby
