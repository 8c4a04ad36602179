#include "hotspot/shared/vm_structs.h"

#include <dlfcn.h>

#include "base/error.h"

namespace pagescope::gc::hotspot {
namespace {

// One of the exported arrays. Further exports give its stride and where each column is.
class Table {
 public:
  Table(JvmMemory& memory, const std::string& name)
      : memory_(memory),
        prefix_("gHotSpotVM" + name + "Entry"),
        row_(exported("gHotSpotVM" + name + "s")),
        stride_(exported(prefix_ + "ArrayStride")) {}

  template <class T>
  T get(const char* column) {
    const auto [offset, is_new] = offsets_.try_emplace(column);
    if (is_new) offset->second = exported(prefix_ + column + "Offset");
    return memory_.read<T>(row_ + offset->second);
  }
  std::string text(const char* column) { return memory_.text_at(get<Address>(column)); }
  // The row that ends the table has no name.
  bool has(const char* name_column) { return stride_ && get<Address>(name_column); }
  void next() { row_ += stride_; }

 private:
  uint64_t exported(const std::string& symbol) { return memory_.read(memory_.symbol(symbol)); }

  JvmMemory& memory_;
  const std::string prefix_;
  Address row_;
  const uint64_t stride_;
  std::map<std::string_view, uint64_t> offsets_;
};

struct OwnMemory final : JvmMemory {
  Address symbol(const std::string& name) override {
    const void* address = dlsym(library, name.c_str());
    if (!address) throw Error("this JVM does not export " + name + "; use a HotSpot JVM");
    return reinterpret_cast<Address>(address);
  }
  void copy(Address from, void* to, size_t size) override {
    std::memcpy(to, reinterpret_cast<const void*>(from), size);
  }
  std::string text_at(Address address) override { return reinterpret_cast<const char*>(address); }

  void* library = nullptr;
};

}  // namespace

VmStructs VmStructs::around(const void* code) {
  Dl_info owner{};
  OwnMemory memory;
  if (dladdr(code, &owner)) memory.library = dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (!memory.library) throw Error("cannot find the JVM's library; use a HotSpot JVM");
  return VmStructs(memory);
}

VmStructs::VmStructs(JvmMemory& memory) {
  for (Table rows(memory, "Struct"); rows.has("TypeName"); rows.next())
    entries_[rows.text("TypeName") + "::" + rows.text("FieldName")] =
        rows.get<int64_t>(rows.get<int32_t>("IsStatic") ? "Address" : "Offset");
  for (Table rows(memory, "Type"); rows.has("TypeName"); rows.next())
    entries_[rows.text("TypeName")] = rows.get<int64_t>("Size");
  for (Table rows(memory, "IntConstant"); rows.has("Name"); rows.next())
    entries_[rows.text("Name")] = rows.get<int32_t>("Value");
  for (Table rows(memory, "LongConstant"); rows.has("Name"); rows.next())
    entries_[rows.text("Name")] = rows.get<int64_t>("Value");
  read_flags(memory);
}

void VmStructs::read_flags(JvmMemory& memory) {
  const VmStructs& structs = *this;
  Address flag = memory.read(structs["JVMFlag::flags"]);
  for (uint64_t left = memory.read(structs["JVMFlag::numFlags"]); left > 0;
       --left, flag += structs["JVMFlag"])
    if (const Address name = memory.read(flag + structs["JVMFlag::_name"]))
      entries_["-XX:" + memory.text_at(name)] =
          memory.read<int64_t>(flag + structs["JVMFlag::_addr"]);
}

std::optional<int64_t> VmStructs::find(const std::string& name) const {
  const auto entry = entries_.find(name);
  return entry == entries_.end() ? std::nullopt : std::optional(entry->second);
}

int64_t VmStructs::first_of(std::initializer_list<std::string> names) const {
  for (const std::string& name : names)
    if (const std::optional<int64_t> value = find(name)) return *value;
  throw Error("this JVM's layout is not known: it does not describe " + *names.begin() +
              "; use OpenJDK 17, 21 or 25");
}

}  // namespace pagescope::gc::hotspot
