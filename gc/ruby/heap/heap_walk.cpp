#include "ruby/heap/heap_walk.h"

#include <algorithm>

#include "malloc/sites/malloc_hooks.h"
#include "recorder/memory/prefetch.h"
#include "ruby/heap/native_offers.h"

namespace pagescope::gc::ruby {
namespace {

// A block this large is a page of its own, so that the ledger sees how much of it is resident.
constexpr uint64_t kOwnPageBytes = 256U << 10;
constexpr uint64_t kPrefetchBytes = 2048;

bool is_module(Value object) {
  return (kind_of(object) == kClass || kind_of(object) == kModule) && class_word_of(object);
}

// The smaller data of one page's objects is one block, at an address that no block can have.
uint64_t shared_data_page(Value object) { return vm.page_of(object) + 1; }

void write_data(Serializer& serializer, uint64_t address, const std::vector<format::Run>& blocks) {
  uint64_t length = 0;
  for (const format::Run& block : blocks) length += block.size;
  if (!length) return;
  pagescope_begin_page(&serializer, {address, length, PAGESCOPE_PAGE_DATA, 0, 0});
  for (const format::Run& block : blocks)
    pagescope_write_run(&serializer, block.code, 1, block.size);
  pagescope_end_page(&serializer);
}

void add_data(std::vector<format::Run>& blocks, uint32_t code, uint64_t bytes) {
  const auto alike = std::find_if(blocks.begin(), blocks.end(),
                                  [&](const format::Run& block) { return block.code == code; });
  if (alike != blocks.end())
    alike->size += bytes;
  else if (bytes)
    blocks.push_back({code, 1, bytes});
}

}  // namespace

void Marked::add_if_root(Value object) {
  const auto note_page = [&](std::deque<Value>& firsts) {
    if (firsts.empty() || vm.page_of(firsts.back()) != vm.page_of(object)) firsts.push_back(object);
  };
  if (is_module(object)) note_page(first_modules);
  if (is_proc(object)) note_page(first_procs);
  if (is_thread(object)) threads.push_back(object);
}

void Marked::for_each_module(const std::function<void(Value)>& visit) {
  for_each_from(first_modules, is_module, visit);
}

void Marked::for_each_proc(const std::function<void(Value)>& visit) {
  for_each_from(first_procs, is_proc, visit);
}

void Marked::for_each_from(const std::deque<Value>& firsts, bool (*is_wanted)(Value),
                           const std::function<void(Value)>& visit) {
  for (const Value first : firsts) {
    const uint64_t page = vm.page_of(first);
    const uint32_t slot_size = slot_sizes[page];
    for (Value object = first; object + slot_size <= page + vm.page_size; object += slot_size)
      if ((is_swept || bits.contains(counted_bit(object))) && is_wanted(object)) visit(object);
  }
}

Data data_of(Value object, uint64_t slot_size) {
  if (!may_have_data(object)) return {};
  Data data{std::max(rb_obj_memsize_of(object), slot_size) - slot_size, 0,
            shared_data_page(object)};
  const bool is_hash = kind_of(object) == kHash;  // its bytes are in two blocks
  if (data.bytes < kLeastFullySampled ||
      (!is_hash && kind_of(object) != kString && kind_of(object) != kArray))
    return data;
  data.block = is_hash ? vm.entries_of(object) : data_address_of(object);
  if (!is_hash && !data.block) return {};  // Ruby set its capacity, and then had no memory for it
  if (!is_hash && data.bytes >= kOwnPageBytes && data.block % 2 == 0) data.page = data.block;
  return data;
}

void walk_heap(const HeapOutput& out, TypeNames& names, Marked* marked) {
  Serializer& serializer = out.pages;
  const BlockSamples* blocks = out.sites ? sampled_blocks() : nullptr;
  if (blocks && blocks->was_downsampled()) out.sites->note_downsampling();
  Offers* const offers = out.snapshot.offers();
  std::vector<format::Run> shared_data;
  std::vector<std::pair<uint64_t, format::Run>> own_pages;
  const auto note_data = [&](Value object, const Data& data, pagescope_name type) {
    const uint32_t code = format::slot_code(type, PAGESCOPE_SLOT_LIVE);
    if (data.page == data.block)
      own_pages.push_back({data.page, {code, 1, data.bytes}});
    else
      add_data(shared_data, code, data.bytes);
    if (const auto block = data.block && blocks ? blocks->find(data.block) : std::nullopt)
      out.sites->add_survivor(object, data.page, type, block->stack, {0, block->bytes});
  };
  const auto is_live = [&](Value object) {
    return marked && marked->is_ours ? marked->bits.erase(object) : vm.marks_of(object).marked;
  };
  const size_t pages = for_each_page([&](Value first, Value end, size_t slot_size) {
    const uint64_t page = vm.page_of(first);
    if (end > page + vm.page_size) throw Error("this Ruby's pages are not aligned as expected");
    if (marked) marked->slot_sizes[page] = slot_size;
    shared_data.clear();
    own_pages.clear();
    pagescope_begin_page(&serializer,
                         {page, vm.page_size, PAGESCOPE_PAGE_POOL, static_cast<uint32_t>(slot_size),
                          static_cast<uint32_t>(first - page)});
    for (Value object = first; object < end; object += slot_size) {
      prefetch(object + kPrefetchBytes);
      const Kind kind = kind_of(object);
      if (kind == kNone || kind == kMoved) {
        pagescope_write_empty(&serializer, 1, 0);
      } else if (kind == kZombie || !is_live(object)) {
        pagescope_write_garbage(&serializer, names.of(object), 0);
        if (offers) offer_blocks_of(object, slot_size, false, names, *offers);
      } else {
        const pagescope_name type = names.of(object);
        pagescope_write_live(&serializer, type, 0, 0);
        if (may_have_data(object)) note_data(object, data_of(object, slot_size), type);
        if (offers) offer_blocks_of(object, slot_size, true, names, *offers);
        if (!marked) continue;
        marked->bits.insert(Marked::counted_bit(object));
        marked->add_if_root(object);
      }
    }
    pagescope_end_page(&serializer);
    write_data(serializer, shared_data_page(first), shared_data);
    for (const auto& [address, block] : own_pages) write_data(serializer, address, {block});
  });
  // Ruby counts its empty pages, but does not show them.
  claim_empty_pages(std::max(vm.allocated_pages(), pages) - pages, *out.snapshot.ledger());
}

}  // namespace pagescope::gc::ruby
