#include "ruby/own_marking.h"

#include "recorder/mark_stack.h"
#include "recorder/process_memory.h"
#include "ruby/heap_walk.h"

namespace pagescope::gc::ruby {
namespace {

uint64_t count_references(Value object) {
  uint64_t count = 0;
  rb_objspace_reachable_objects_from(
      object, [](Value, void* sum) { ++*static_cast<uint64_t*>(sum); }, &count);
  return count;
}

struct Marking {
  static void on_child(Value object, void* data) {
    Marking& self = *static_cast<Marking*>(data);
    self.relay.run([&] {
      if (!vm.is_object(object) || !self.marks.insert(object)) return;
      if (self.stack.is_full()) return self.stack.defer(object);
      self.stack.push({object, 0, 0});
    });
  }

  AddressSet& marks;
  MarkStack stack{marks};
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
  MarkStack& stack = marking.stack;
  while (!stack.is_empty() || stack.has_deferred()) {
    marking.relay.rethrow();
    if (stack.is_empty())
      stack.refill([](Value) { return true; }, [](Value) { return 0U; });
    else
      rb_objspace_reachable_objects_from(stack.pop().object, Marking::on_child, &marking);
  }
  marking.relay.rethrow();
}

}  // namespace pagescope::gc::ruby
