#include "hotspot/layout/internals.h"

#include <array>

#include "recorder/guard.h"
#include "recorder/host/local_symbols.h"

namespace pagescope::gc::hotspot {
namespace {

constexpr std::string_view kThread = "_ZN6Thread7oops_doEP10OopClosureP15CodeBlobClosure";
constexpr std::string_view kThreadSince23 = "_ZN6Thread7oops_doEP10OopClosureP14NMethodClosure";
constexpr std::string_view kEvaluate = "_ZN12VM_Operation8evaluateEv";
constexpr std::string_view kNarrowChunk =
    "_ZN21OopOopIterateDispatchI17OopIterateClosureE5Table15oop_oop_iterateI23InstanceStackChunk"
    "Klass9narrowOopEEvPS0_P7oopDescP5Klass";
constexpr std::string_view kWideChunk =
    "_ZN21OopOopIterateDispatchI17OopIterateClosureE5Table15oop_oop_iterateI23InstanceStackChunk"
    "KlassP7oopDescEEvPS0_S6_P5Klass";
constexpr std::string_view kPermanentLoaders =
    "_ZN20ClassLoaderDataGraph20always_strong_cld_doEP10CLDClosure";
constexpr std::string_view kLoader = "_ZN15ClassLoaderData7oops_doEP10OopClosureib";
constexpr std::string_view kJniGlobals = "_ZN10JNIHandles15_global_handlesE";
constexpr std::string_view kVmGlobals = "_ZN8Universe10_vm_globalE";
constexpr std::string_view kSpareErrors =
    "_ZN8Universe45_preallocated_out_of_memory_error_avail_countE";

template <class... Arguments>
void call(Address function, Arguments... arguments) {
  reinterpret_cast<void (*)(Arguments...)>(function)(arguments...);
}

}  // namespace

// These two have the virtual functions of the JVM's OopIterateClosure and CLDClosure, in the same
// order. In an anonymous namespace, the compiler could drop the ones that only the JVM calls.
class ReferenceClosure {
 public:
  ReferenceClosure(Compression references, const Internals::Visit& visit)
      : references_(references), visit_(visit) {}

  virtual void on_wide(const Address* slot) noexcept { pass_on(*slot); }
  virtual void on_narrow(const uint32_t* slot) noexcept {
    pass_on(*slot ? references_.expand(*slot) : 0);
  }
  virtual int reference_mode() noexcept { return 0; }
  virtual bool wants_metadata() noexcept { return false; }

  // An exception must not pass through the JVM's frames, so it waits for this.
  void finish() const { relay_.rethrow(); }

 private:
  void pass_on(Address object) noexcept {
    if (object) relay_.run([&] { visit_(object); });
  }

  [[maybe_unused]] void* discoverer_ = nullptr;  // the JVM's class starts with this
  const Compression references_;
  const Internals::Visit& visit_;
  Relay relay_;
};

struct LoaderClosure {
  virtual void on_loader(Address loader) noexcept {
    constexpr int kClaimNothing = 0;
    call(each_of_loader, loader, &references, kClaimNothing, false);
  }
  LoaderClosure(Address function, ReferenceClosure& closure)
      : each_of_loader(function), references(closure) {}

  const Address each_of_loader;
  ReferenceClosure& references;
};

namespace {

// Passes for a VM_Operation, because the JVM frees its scratch memory after evaluating one. Of its
// virtual functions, the first does the work, and the JVM calls another only to log its name.
struct ThreadOperation {
  using Method = void (*)(const ThreadOperation*);

  static void run(const ThreadOperation* self) {
    call(self->each_of_thread, self->thread, &self->references, Address{0});
  }
  static void skip(const ThreadOperation* /*self*/) {}
  static constexpr std::array<Method, 8> kMethods{run, skip, skip, skip, skip, skip, skip, skip};

  const Method* methods;
  const Address each_of_thread, thread;
  ReferenceClosure& references;
};

// An OopStorage is its name and then an array of blocks. A block starts with its slots, and one
// that is not in use is null. The self-test finds a reference of its own this way.
void each_in_storage(const ReadableMemory& memory, Address storage, const Internals::Visit& visit) {
  constexpr uint64_t kWord = 8;
  constexpr uint64_t kSlots = 64;
  const Address array = memory.read(storage + kWord);
  const auto blocks = memory.read<uint64_t>(array + kWord);
  for (uint64_t index = 0; index < blocks; ++index) {
    const Address block = memory.read(array + (3 + index) * kWord);
    memory.bytes(block, kSlots * kWord);
    for (uint64_t slot = 0; slot < kSlots; ++slot)
      if (const auto object = load<Address>(block + slot * kWord)) visit(object);
  }
}

}  // namespace

std::optional<Internals> Internals::find(const void* code, const Layout& layout) {
  const std::string_view chunk = layout.object.reference_size == 4 ? kNarrowChunk : kWideChunk;
  auto symbols =
      find_local_symbols(code, {kThread, kThreadSince23, kEvaluate, chunk, kPermanentLoaders,
                                kLoader, kJniGlobals, kVmGlobals, kSpareErrors});
  Internals found;
  found.references_ = layout.object.references;
  found.thread_ = symbols[kThread] ? symbols[kThread] : symbols[kThreadSince23];
  // JDK 17, which has no virtual threads, leaves 16 bytes of scratch for each compiled frame.
  if (!layout.thread.mounted) found.evaluate_ = symbols[kEvaluate];
  found.stack_chunk_ = symbols[chunk];
  found.permanent_loaders_ = symbols[kPermanentLoaders];
  found.loader_ = symbols[kLoader];
  found.jni_globals_ = symbols[kJniGlobals];
  found.vm_globals_ = symbols[kVmGlobals];
  found.spare_errors_ = symbols[kSpareErrors];
  const bool is_whole = found.thread_ && (found.stack_chunk_ || !layout.thread.mounted) &&
                        found.permanent_loaders_ && found.loader_ && found.jni_globals_ &&
                        found.vm_globals_ && found.spare_errors_;
  return is_whole ? std::optional(found) : std::nullopt;
}

void Internals::each_of_thread(Address thread, const Visit& visit) const {
  ReferenceClosure closure(references_, visit);
  const ThreadOperation operation{ThreadOperation::kMethods.data(), thread_, thread, closure};
  if (evaluate_)
    call(evaluate_, &operation);
  else
    ThreadOperation::run(&operation);
  closure.finish();
}

void Internals::each_of_stack_chunk(Address chunk, Address klass, const Visit& visit) const {
  ReferenceClosure closure(references_, visit);
  call(stack_chunk_, &closure, chunk, klass);
  closure.finish();
}

void Internals::each_of_permanent_loaders(const Visit& visit) const {
  ReferenceClosure closure(references_, visit);
  LoaderClosure loaders(loader_, closure);
  call(permanent_loaders_, &loaders);
  closure.finish();
}

void Internals::each_jni_global(const ReadableMemory& memory, const Visit& visit) const {
  each_in_storage(memory, memory.read(jni_globals_), visit);
}

void Internals::each_vm_global(const ReadableMemory& memory, const Visit& visit) const {
  each_in_storage(memory, memory.read(vm_globals_), visit);
}

}  // namespace pagescope::gc::hotspot
