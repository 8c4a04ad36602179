#include "hotspot/layout/layout.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "recorder/guard.h"
#include "recorder/ledger/own_address_space.h"

namespace pagescope::gc::hotspot {
namespace {

constexpr uint64_t kWord = 8;

bool is_on(const VmStructs& structs, const std::string& flag) {
  return structs.flag<bool>(flag).value_or(false);
}

// In the order of the enum. The flag for each is -XX:+UseNAMEGC.
constexpr std::array kCollectors{"G1", "Serial", "Parallel", "Z", "Shenandoah"};

Collector collector_of(const VmStructs& structs) {
  for (size_t index = 0; index < kCollectors.size(); ++index)
    if (is_on(structs, std::string("Use") + kCollectors[index] + "GC"))
      return static_cast<Collector>(index);
  throw Error(
      "this JVM's collector is not G1, Serial, Parallel, ZGC or Shenandoah; start it with one of "
      "those");
}

int version_of(const VmStructs& structs) {
  const int version = load<int>(structs["Abstract_VM_Version::_vm_major_version"]);
  if (version != 17 && version != 21 && version != 25)
    throw Error("the layout of JDK " + std::to_string(version) +
                " is not known; use JDK 17, 21 or 25");
  return version;
}

Compression compression(const VmStructs& structs, const std::string& type,
                        const std::string& old_member) {
  const auto where = [&](const char* field) {
    return structs.first_of({type + "::" + field, type + "::" + old_member + "." + field});
  };
  return {load<Address>(where("_base")), load<unsigned>(where("_shift"))};
}

Address performance_counter(const VmStructs& structs, std::string_view name) {
  const auto start = load<Address>(structs["PerfMemory::_prologue"]);
  if (!start) return 0;
  const auto number = [&](Address base, const char* field) {
    return load<int32_t>(base + structs[field]);
  };
  Address entry = start + number(start, "PerfDataPrologue::entry_offset");
  for (int left = number(start, "PerfDataPrologue::num_entries"); left > 0; --left) {
    if (name == reinterpret_cast<const char*>(entry + number(entry, "PerfDataEntry::name_offset")))
      return entry + number(entry, "PerfDataEntry::data_offset");
    entry += number(entry, "PerfDataEntry::entry_length");
  }
  return 0;
}

}  // namespace

Layout::Layout(const VmStructs& structs)
    : version(version_of(structs)), collector(collector_of(structs)) {
  // The flags that are read as 4 bytes have 8 in some versions, where their low half will do.
  for (Flag flag : {Flag{"G1PeriodicGCInterval", 0, 0, 4},
                    {"MinHeapFreeRatio", 0, 40, 4},
                    {"MaxHeapFreeRatio", 0, 70, 4},
                    {"TrimNativeHeapInterval", 0, 0, 4},
                    {"DisableExplicitGC", 0, 0, 1},
                    {"NewSize", 0, 0, 8},
                    {"MaxNewSize", 0, 0, 8},
                    {"SoftMaxHeapSize", 0, 0, 8},
                    {"MinHeapSize", 0, 0, 8}})
    if ((flag.address = structs.address_of_flag(flag.name).value_or(0))) flags.push_back(flag);
  read_heap(structs);
  find_side_tables(structs);
  read_objects(structs);
  read_classes(structs);
  read_threads(structs);
  read_sampling(structs);
  full_collections = performance_counter(structs, "sun.gc.collector.1.invocations");
  exits_on_out_of_memory = is_on(structs, "ExitOnOutOfMemoryError");
}

const char* Layout::collector_name() const {
  return collector == Collector::z ? "ZGC" : kCollectors[static_cast<size_t>(collector)];
}

std::optional<uint64_t> Layout::used_bytes() const {
  if (!can_walk()) return std::nullopt;
  uint64_t bytes = heap.used_bytes ? load<uint64_t>(heap.used_bytes) : 0;
  for (const Space& each : spaces)
    bytes += load(load(each.pointer) + space.top) - load(load(each.pointer) + space.bottom);
  return bytes;
}

void Layout::read_heap(const VmStructs& structs) {
  const auto collected_heap = load<Address>(structs["Universe::_collectedHeap"]);
  heap.limit = load<uint64_t>(structs["-XX:MaxHeapSize"]);
  if (collector == Collector::z) {
    const char* folder = structs.flag<const char*>("AllocateHeapAt").value_or(nullptr);
    heap_file = folder ? folder : "/memfd:java_heap";
    return;
  }
  const Address reserved = collected_heap + structs["CollectedHeap::_reserved"];
  heap.start = load<Address>(reserved + structs["MemRegion::_start"]);
  heap.end = heap.start + load<uint64_t>(reserved + structs["MemRegion::_word_size"]) * kWord;
  if (collector == Collector::g1) read_regions(structs, collected_heap);
  if (collector == Collector::serial || collector == Collector::parallel)
    read_spaces(structs, collected_heap);
}

void Layout::read_spaces(const VmStructs& structs, Address collected_heap) {
  const bool is_serial = collector == Collector::serial;
  // Parallel's two members are static.
  const auto generation = [&](const std::string& member) {
    return load<Address>(is_serial
                             ? collected_heap + structs.first_of({"SerialHeap::" + member,
                                                                  "GenCollectedHeap::" + member})
                             : structs["ParallelScavengeHeap::" + member]);
  };
  const auto young = [&](const std::string& member) {
    return generation("_young_gen") +
           structs[(is_serial ? "DefNewGeneration::" : "PSYoungGen::") + member];
  };
  spaces = {{young("_eden_space"), PAGESCOPE_PAGE_EDEN},
            {young("_from_space"), PAGESCOPE_PAGE_SURVIVOR},
            {young("_to_space"), PAGESCOPE_PAGE_SURVIVOR},
            {generation("_old_gen") +
                 structs[is_serial ? "TenuredGeneration::_the_space" : "PSOldGen::_object_space"],
             PAGESCOPE_PAGE_OLD}};
  const auto offset = [&](const std::string& member) {
    return static_cast<Offset>(
        is_serial ? structs.first_of({"ContiguousSpace::" + member, "Space::" + member})
                  : structs["MutableSpace::" + member]);
  };
  space = {offset("_bottom"), offset("_top"), offset("_end")};
}

void Layout::read_regions(const VmStructs& structs, Address collected_heap) {
  const auto g1 = [&](const std::string& name) { return structs.first_of({"G1" + name, name}); };
  heap.region_size = load<uint64_t>(g1("HeapRegion::GrainBytes"));
  const Address table =
      collected_heap + structs["G1CollectedHeap::_hrm"] + g1("HeapRegionManager::_regions");
  heap.table = table + structs["G1HeapRegionTable::_base"];
  heap.table_length = table + structs["G1HeapRegionTable::_length"];
  heap.used_bytes = collected_heap + structs["G1CollectedHeap::_summary_bytes_used"];

  region.top = g1("HeapRegion::_top");
  region.tag = g1("HeapRegion::_type") + g1("HeapRegionType::_tag");
  const auto tag = [&](const std::string& name) {
    return static_cast<int>(g1("HeapRegionType::" + name + "Tag"));
  };
  region.free = tag("Free");
  region.eden = tag("Eden");
  region.survivor = tag("Surv");
  region.starts_humongous = tag("StartsHumongous");
  region.continues_humongous = tag("ContinuesHumongous");
}

// No table describes a mark bitmap. It is in something that the collector points to, as the heap's
// start and length in words, a shift, and then its own address and length in bits.
void Layout::find_side_tables(const VmStructs& structs) {
  const OwnAddressSpace memory;
  const auto field = [&](Address base, const char* name) -> Address {
    const std::optional<int64_t> offset = structs.find(name);
    return offset ? memory.read<Address>(base + *offset).value_or(0) : 0;
  };
  if (!can_walk()) return;
  const Address cards =
      field(field(0, "BarrierSet::_barrier_set"), "CardTableBarrierSet::_card_table");
  card_table.start = field(cards, "CardTable::_byte_map");
  card_table.end = card_table.start + field(cards, "CardTable::_byte_map_size");

  if (collector != Collector::g1) return;
  const Address g1 = field(0, "Universe::_collectedHeap");
  const uint64_t heap_words = (heap.end - heap.start) / kWord;
  for (Address at = g1; at < g1 + structs.find("G1CollectedHeap").value_or(0); at += kWord) {
    const auto words = memory.read<std::array<uint64_t, 32>>(memory.read<Address>(at).value_or(0));
    for (size_t first = 0; words && first + 4 < words->size(); ++first) {
      const uint64_t* bitmap = &(*words)[first];
      if (bitmap[0] == heap.start && bitmap[1] == heap_words &&
          bitmap[4] == heap_words >> (bitmap[2] & 7))
        mark_bitmaps.push_back({bitmap[3], bitmap[3] + bitmap[4] / 8});
    }
  }
}

void Layout::read_objects(const VmStructs& structs) {
  object.alignment = load<int32_t>(structs["-XX:ObjectAlignmentInBytes"]);
  object.reference_size = is_on(structs, "UseCompressedOops") ? 4 : 8;
  object.references = compression(structs, "CompressedOops", "_narrow_oop");
  object.class_word = structs["oopDesc::_metadata._klass"];
  if (is_on(structs, "UseCompressedClassPointers"))
    object.classes = compression(structs, "CompressedKlassPointers", "_narrow_klass");
  if (is_on(structs, "UseCompactObjectHeaders")) {  // the class is the top of the mark word
    object.class_word = structs["oopDesc::_mark"] + 4;
    object.class_word_shift = structs["markWord::klass_shift"] - 32;
  }
  object.array_length = object.class_word + (object.classes ? 4 : 8);

  const auto injected = [&](const std::string& field) {
    return load<Offset>(structs["java_lang_Class::_" + field + "_offset"]);
  };
  mirror = {injected("klass"), injected("oop_size"), injected("static_oop_field_count")};
}

void Layout::read_classes(const VmStructs& structs) {
  const auto at = [&](const char* name) { return static_cast<Offset>(structs[name]); };
  klass.layout_helper = at("Klass::_layout_helper");
  klass.name = at("Klass::_name");
  klass.super = at("Klass::_super");
  klass.mirror = at("Klass::_java_mirror");
  klass.next = at("Klass::_next_link");
  klass.loader = at("Klass::_class_loader_data");
  klass.vtable_words = at("Klass::_vtable_len");
  klass.size = at("InstanceKlass");
  klass.itable_words = at("InstanceKlass::_itable_len");
  klass.oop_map_words = at("InstanceKlass::_nonstatic_oop_map_size");
  klass.constants = at("InstanceKlass::_constants");
  klass.methods = at("InstanceKlass::_methods");
  klass.shared_start = load<Address>(structs["MetaspaceObj::_shared_metaspace_base"]);
  klass.shared_end = load<Address>(structs["MetaspaceObj::_shared_metaspace_top"]);

  fields.table = structs.first_of({"InstanceKlass::_fieldinfo_stream", "InstanceKlass::_fields"});
  if (structs.find("InstanceKlass::_fields"))
    fields.count = at("InstanceKlass::_java_fields_count");
  fields.bytes = at("Array<u1>::_data");
  constants = {at("ConstantPool"), at("ConstantPool::_cache"),
               at("ConstantPoolCache::_resolved_references")};
  symbol = {at("Symbol::_length"), at("Symbol::_body")};
  loader = {static_cast<Address>(structs["ClassLoaderDataGraph::_head"]),
            at("ClassLoaderData::_next"), at("ClassLoaderData::_class_loader"),
            at("ClassLoaderData::_klasses"), at("ClassLoaderData::_has_class_mirror_holder")};
}

void Layout::read_sampling(const VmStructs& structs) {
  sampling.os_thread = structs.first_of({"JavaThread::_osthread", "Thread::_osthread"});
  sampling.id = structs["OSThread::_thread_id"];
  const auto anchor = [&](const std::string& field) {
    return structs["JavaThread::_anchor"] + structs["JavaFrameAnchor::_last_Java_" + field];
  };
  sampling.last_stack_pointer = anchor("sp");
  sampling.last_program_counter = anchor("pc");
  sampling.last_frame_pointer = anchor("fp");
  sampling.state = structs["JavaThread::_thread_state"];
  sampling.in_vm = static_cast<int>(structs["_thread_in_vm"]);
  sampling.code = {load<Address>(structs["CodeCache::_low_bound"]),
                   load<Address>(structs["CodeCache::_high_bound"])};
  sampling.has_lines_between_safepoints = structs.address_of_flag("DebugNonSafepoints").value_or(0);
}

void Layout::read_threads(const VmStructs& structs) {
  thread.list = structs["ThreadsSMRSupport::_java_thread_list"];
  thread.count = structs["ThreadsList::_length"];
  thread.threads = structs["ThreadsList::_threads"];
  thread.object = structs["JavaThread::_threadObj"];
  thread.mounted = structs.find("JavaThread::_vthread");
  thread.non_daemons = structs["Threads::_number_of_non_daemon_threads"];
  thread.stack_base = structs["JavaThread::_stack_base"];
  thread.stack_size = structs["JavaThread::_stack_size"];
  const auto buffer = [&](const std::string& field) {
    return structs["Thread::_tlab"] + structs["ThreadLocalAllocBuffer::" + field];
  };
  thread.buffer_top = buffer("_top");
  // Sampling moves `_end`. The true end is not described: it is the one word between these two.
  thread.buffer_end = buffer("_end") + kWord;
  if (thread.buffer_end + kWord != static_cast<uint64_t>(buffer("_desired_size")))
    throw Error("the layout of this JVM's allocation buffers is not known; use OpenJDK");

  // Room for prefetching, or else for the header of the filler that closes the buffer, if a gap
  // could be too small for one. The tests against the JVM's histogram would notice a change.
  const uint64_t filler = object.array_length > object.alignment ? object.array_length : 0;
  const uint64_t prefetched =
      load<int32_t>(structs["ThreadLocalAllocBuffer::_reserve_for_allocation_prefetch"]) * kWord;
  thread.buffer_reserve = (std::max(filler, prefetched) + object.alignment - 1) & -object.alignment;
}

}  // namespace pagescope::gc::hotspot
