#include "ruby/attribution/malloc_hook.h"

#include <atomic>
#include <cstdlib>

#include "recorder/host/import_patch.h"
#include "recorder/sampling/sampler.h"
#include "ruby/attribution/backtrace.h"
#include "ruby/heap/heap_walk.h"

namespace pagescope::gc::ruby {
namespace {

// Any thread may free, so a table of blocks is never destroyed.
BlockSamples* blocks = nullptr;
std::atomic<SiteTable*> sites = nullptr;
Sampler sampler;  // under the VM's lock

void* note(void* block, size_t size) {
  if (size < Data::kLeastKnownBlock || !block || !sites) return block;
  const auto address = reinterpret_cast<uint64_t>(block);
  blocks->forget(address);  // an extension may have freed the last block here itself
  if (!ruby_thread_has_gvl_p() || rb_during_gc() || !sampler.is_due(size)) return block;
  SiteTable* table = sites;
  if (const double weight = table ? sampler.draw(size, table->rate) : 0; weight > 0)
    blocks->add(address,
                {static_cast<float>(weight * static_cast<double>(size)), current_stack(*table)});
  return block;
}

void forget(void* block) {
  if (block && sites.load(std::memory_order_relaxed))
    blocks->forget(reinterpret_cast<uint64_t>(block));
}

void* on_malloc(size_t size) { return note(malloc(size), size); }
void* on_calloc(size_t count, size_t size) { return note(calloc(count, size), count * size); }

void* on_realloc(void* block, size_t size) {
  forget(block);
  return note(realloc(block, size), size);
}

void on_free(void* block) {
  forget(block);
  free(block);
}

template <class Function>
void hook(const char* name, Function* replacement) {
  if (!redirect_import(reinterpret_cast<void*>(rb_gc), name, reinterpret_cast<void*>(replacement)))
    throw Error(std::string("this Ruby has a built-in ") + name);
}

}  // namespace

void sample_blocks_into(SiteTable* table) {
  sites = nullptr;
  if (!table) return;
  hook("free", on_free);
  hook("realloc", on_realloc);
  hook("calloc", on_calloc);
  hook("malloc", on_malloc);
  if (blocks)
    blocks->clear();
  else
    blocks = new BlockSamples;
  sampler = {};
  sites = table;
}

const BlockSamples* sampled_blocks() { return sites ? blocks : nullptr; }

}  // namespace pagescope::gc::ruby
