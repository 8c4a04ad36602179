#include "hotspot/attribution/loaders.h"

#include "hotspot/layout/type_names.h"

namespace pagescope::gc::hotspot {
namespace {

enum class Lifecycle : uint8_t { unknown, in_use, discarded };

// Assumes that Tomcat's loaders have a field `state`, an enum that becomes STOPPED or DESTROYED.
Lifecycle lifecycle_of(Heap& heap, Address loader, const std::string& type) {
  if (type.find("WebappClassLoader") == std::string::npos) return Lifecycle::unknown;
  const auto field = heap.classes.find_offset(heap.object_at(loader).type.klass, "state");
  bool is_reference = false;
  heap.class_at(loader).each_reference(heap.layout.object.reference_size,
                                       [&](Offset offset) { is_reference |= offset == field; });
  const Address state = field && is_reference ? heap.reference_at(loader + *field) : 0;
  if (!state) return Lifecycle::unknown;
  Lifecycle found = Lifecycle::in_use;
  heap.each_static(heap.object_at(state).type.klass, [&](std::string_view name, Address value) {
    if (value == state && (name == "STOPPED" || name == "DESTROYED")) found = Lifecycle::discarded;
  });
  return found;
}

// A lambda's class is named after its address.
std::string pattern_of(const Heap& heap, Address klass) {
  const std::string_view name = internal_name(heap.layout, heap.memory, klass);
  return without_numbers(name.substr(0, name.find("+0x")));
}

// Equal for loaders of one type whose first classes are alike. Never 0.
uint64_t likeness_of(const Heap& heap, const Loader& loader, const std::string& type) {
  Address first = 0;
  heap.classes.each_class(loader, [&](Address klass) { first = klass; });
  return std::hash<std::string>()(type + (first ? pattern_of(heap, first) : "")) | 1;
}

}  // namespace

Loaders::Loaders(Heap& heap) : heap_(heap) {
  // Calls visit(loader, object, the name of its type) for those that the program made.
  const auto each_custom = [&](const auto& visit) {
    heap.classes.each_loader([&](Loader& loader) {
      const Address object = loader.is_live() ? heap.classes.object_of(loader) : 0;
      if (!object || heap.classes.loader_of_object(object) != &loader) return;
      const std::string type = heap.class_name_of(object);
      if (type != kPlatformLoader && type != kApplicationLoader) visit(loader, object, type);
    });
  };
  AddressMap<uint32_t> alike;
  each_custom([&](const Loader& loader, Address /*object*/, const std::string& type) {
    if (alike.has_room()) ++alike[likeness_of(heap, loader, type)];
  });
  const size_t most = budget::for_detail() / 16 / sizeof(Part);
  size_t count = 0;
  each_custom([&](Loader& loader, Address object, const std::string& type) {
    const Lifecycle lifecycle = lifecycle_of(heap, object, type);
    const uint32_t* twins = alike.find(likeness_of(heap, loader, type));
    if (lifecycle == Lifecycle::discarded) discarded_.insert(object);
    loader.is_spare = count < most && (lifecycle == Lifecycle::discarded ||
                                       (lifecycle == Lifecycle::unknown && twins && *twins > 1));
    count += loader.is_spare;
  });
  if (!count) return;
  heap.classes.each_loader([&](Loader& loader) {
    const Address object = loader.is_live() ? heap.classes.object_of(loader) : 0;
    const Loader* main = object ? heap.classes.loader_of_object(object) : nullptr;
    if (!main || !main->is_spare || (main != &loader && spare_.size() >= most)) return;
    loader.is_spare = true;
    spare_.emplace_back(object, &loader);
  });
  std::sort(spare_.begin(), spare_.end());
}

std::vector<Group> Loaders::generated_classes() const {
  constexpr uint32_t kMany = 500;
  constexpr size_t kMostPatterns = 4096;
  std::map<std::string, uint32_t> counts;
  heap_.classes.each_loader([&](const Loader& loader) {
    if (!heap_.classes.object_of(loader)) return;
    heap_.classes.each_class(loader, [&](Address klass) {
      const std::string pattern = pattern_of(heap_, klass);
      const bool may_repeat = loader.is_spare || pattern.find('*') != std::string::npos;
      if (may_repeat && (counts.size() < kMostPatterns || counts.count(pattern))) ++counts[pattern];
    });
  });
  std::vector<Group> groups;
  for (const auto& [pattern, count] : counts)
    if (count >= kMany)
      groups.push_back(
          {"classes like " + java_name(pattern), count, format::branch_kind::kClasses});
  return groups;
}

}  // namespace pagescope::gc::hotspot
