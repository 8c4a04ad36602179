#include "hotspot/vm_structs.h"

#include <dlfcn.h>

#include "recorder/failure.h"

namespace pagescope::gc::hotspot {
namespace {

// One of the exported arrays. Further exports give its stride and where each column is.
class Table {
 public:
  Table(void* library, const std::string& name)
      : library_(library),
        prefix_("gHotSpotVM" + name + "Entry"),
        row_(exported("gHotSpotVM" + name + "s")),
        stride_(exported(prefix_ + "ArrayStride")) {}

  template <class T>
  T get(const char* column) const {
    return load<T>(row_ + exported(prefix_ + column + "Offset"));
  }
  // Null in the row that ends the table.
  const char* text(const char* column) const { return get<const char*>(column); }
  void next() { row_ += stride_; }

 private:
  uint64_t exported(const std::string& symbol) const {
    const void* address = dlsym(library_, symbol.c_str());
    if (!address) throw Failure("this JVM does not export " + symbol + "; use a HotSpot JVM");
    return load<uint64_t>(reinterpret_cast<Address>(address));
  }

  void* const library_;
  const std::string prefix_;
  Address row_;
  const uint64_t stride_;
};

}  // namespace

VmStructs::VmStructs(const void* code) {
  Dl_info owner{};
  void* library = dladdr(code, &owner) ? dlopen(owner.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (!library) throw Failure("cannot find the JVM's library; use a HotSpot JVM");
  for (Table rows(library, "Struct"); rows.text("TypeName"); rows.next())
    entries_[std::string(rows.text("TypeName")) + "::" + rows.text("FieldName")] =
        rows.get<int64_t>(rows.get<int32_t>("IsStatic") ? "Address" : "Offset");
  for (Table rows(library, "Type"); rows.text("TypeName"); rows.next())
    entries_[rows.text("TypeName")] = rows.get<int64_t>("Size");
  for (Table rows(library, "IntConstant"); rows.text("Name"); rows.next())
    entries_[rows.text("Name")] = rows.get<int32_t>("Value");
  for (Table rows(library, "LongConstant"); rows.text("Name"); rows.next())
    entries_[rows.text("Name")] = rows.get<int64_t>("Value");
  read_flags();
}

void VmStructs::read_flags() {
  const VmStructs& structs = *this;
  const auto first = load<Address>(structs["JVMFlag::flags"]);
  for (size_t i = 0; i < load<size_t>(structs["JVMFlag::numFlags"]); ++i) {
    const Address flag = first + i * structs["JVMFlag"];
    if (const char* name = load<const char*>(flag + structs["JVMFlag::_name"]))
      entries_[std::string("-XX:") + name] = load<int64_t>(flag + structs["JVMFlag::_addr"]);
  }
}

std::optional<int64_t> VmStructs::find(const std::string& name) const {
  const auto entry = entries_.find(name);
  return entry == entries_.end() ? std::nullopt : std::optional(entry->second);
}

int64_t VmStructs::first_of(std::initializer_list<std::string> names) const {
  for (const std::string& name : names)
    if (const std::optional<int64_t> value = find(name)) return *value;
  throw Failure("this JVM's layout is not known: it does not describe " + *names.begin() +
                "; use OpenJDK 17, 21 or 25");
}

}  // namespace pagescope::gc::hotspot
