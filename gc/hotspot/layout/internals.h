// The JVM's own ways of listing the references that its collectors start from. They take no memory
// for each frame, and unlike JVMTI they deoptimize nothing. They need libjvm's symbol table.
#pragma once

#include <functional>
#include <optional>

#include "hotspot/layout/layout.h"
#include "hotspot/layout/readable_memory.h"

namespace pagescope::gc::hotspot {

class Internals {
 public:
  using Visit = std::function<void(Address object)>;

  // `code` is any address inside libjvm. Nothing if a symbol is missing.
  static std::optional<Internals> find(const void* code, const Layout& layout);

  // All of these are for the VM's thread, at a safepoint. None visits null.
  void each_of_thread(Address thread, const Visit& visit) const;
  void each_of_stack_chunk(Address chunk, Address klass, const Visit& visit) const;
  void each_of_permanent_loaders(const Visit& visit) const;
  void each_jni_global(const ReadableMemory& memory, const Visit& visit) const;
  void each_vm_global(const ReadableMemory& memory, const Visit& visit) const;

  // At any time. The JVM keeps a few OutOfMemoryErrors ready, and uses one each time it throws.
  int spare_errors() const { return load<int>(spare_errors_); }

 private:
  Compression references_;
  Address thread_ = 0, stack_chunk_ = 0, permanent_loaders_ = 0, loader_ = 0;  // functions
  Address evaluate_ = 0;  // VM_Operation::evaluate; only for JDK 17, to free its scratch memory
  Address jni_globals_ = 0, vm_globals_ = 0, spare_errors_ = 0;
};

}  // namespace pagescope::gc::hotspot
