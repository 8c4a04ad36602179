#include "ruby/heap/own_marking.h"

#include "base/proc.h"
#include "recorder/marking/marker.h"
#include "ruby/heap/heap_walk.h"

namespace pagescope::gc::ruby {
namespace {

uint64_t count_references(Value object) {
  uint64_t count = 0;
  rb_objspace_reachable_objects_from(
      object, [](Value, void* sum) { ++*static_cast<uint64_t*>(sum); }, &count);
  return count;
}

struct LiveGraph {
  static bool can_be_deferred(Value /*object*/) { return true; }
  static void scan(Value object, uint32_t /*piece*/, MarkingLane<LiveGraph>& lane) {
    for_each_child(object, [&lane](Value child) { lane.mark(child); });
  }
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
  Marker<LiveGraph> marker({}, marks);
  std::pair<Marker<LiveGraph>&, Relay> call{marker, {}};
  const auto on_root = [](const char* /*kind*/, Value root, void* data) {
    auto& self = *static_cast<decltype(call)*>(data);
    if (vm.is_object(root)) self.second.run([&] { self.first.add_root(root); });
  };
  rb_objspace_reachable_objects_from_root(on_root, &call);
  call.second.rethrow();
  marker.drain();
}

}  // namespace pagescope::gc::ruby
