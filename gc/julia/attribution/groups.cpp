#include "julia/attribution/groups.h"

#include "julia/layout/shapes.h"
#include "julia/layout/type_names.h"
#include "recorder/memory/address_map.h"

namespace pagescope::gc::julia {
namespace {

namespace kind = format::branch_kind;

constexpr uint32_t kManyMethods = 200;
constexpr size_t kMostGroups = 2000;

format::Frame definition_of(const Runtime& julia, Address method) {
  const Address file = julia.method.file(method);
  const auto line = static_cast<uint32_t>(julia.method.line(method));
  return {"", file ? julia.text_of(file) : "", line, line > 0};
}

class Grouping {
 public:
  Grouping(const Runtime& julia, const std::deque<Address>& live) : julia_(julia), live_(live) {}

  std::map<std::string, Members> modules() const {
    std::map<std::string, Members> alike;
    for_each(julia_.builtin.module, [&](Address module) {
      const std::string pattern = without_numbers(module_name(julia_, module));
      if (alike.size() < kMostGroups || alike.count(pattern))
        alike[pattern].objects.push_back(module);
    });
    for (auto entry = alike.begin(); entry != alike.end();)
      entry = entry->second.objects.size() > 1 ? std::next(entry) : alike.erase(entry);
    return alike;
  }

  std::vector<Members> tasks(Address main_task) {
    list_queues();
    // By the function's name, which all its closures share, and the state.
    std::map<std::pair<Address, const char*>, Members> alike;
    for_each(julia_.builtin.task, [&](Address task) {
      if (task == main_task) return;
      const Address function = alike.size() < kMostGroups ? julia_.task.function(task) : 0;
      const Address name = function ? julia_.type.name(julia_.type_of(function)) : 0;
      Members& members = alike[{name, state_of(task)}];
      if (members.objects.empty()) members.name = task_name(function);
      members.objects.push_back(task);
    });
    const std::map<Address, Address> methods = methods_of(alike);
    std::map<std::string, Members> by_label;
    for (auto& [key, members] : alike) {
      const auto method = methods.find(key.first);
      Group group{members.name, 0, kind::kThreads};
      if (method != methods.end())
        group.label =
            "tasks of " + place_of(group.site.emplace(definition_of(julia_, method->second)));
      if (key.second == kTimed && method == methods.end()) group.label = "tasks";  // of Base
      group.label += key.second;
      if (key.second == kTimed) group.kind = kind::kTimers;
      if (key.second == kPutting) group.kind = kind::kBlocked;
      if (key.second == kFinished) group.kind = kind::kFinished;
      Members& all =
          by_label.try_emplace(group.label, Members{group, {}, members.name}).first->second;
      all.objects.insert(all.objects.end(), members.objects.begin(), members.objects.end());
      all.group.members = all.objects.size();
      members.objects = {};
    }
    std::vector<Members> groups;
    groups.reserve(by_label.size());
    for (auto& [label, members] : by_label) groups.push_back(std::move(members));
    return groups;
  }

  std::vector<Members> methods() const {
    AddressMap<uint32_t> by_line, by_method;
    const auto line_of = [&](Address method) {
      return julia_.method.file(method) << 16 ^ julia_.method.line(method) ^ uint64_t { 1 } << 63;
    };
    const auto count = [](AddressMap<uint32_t>& counts, uint64_t key) {
      if (counts.has_room() || counts.find(key)) ++counts[key];
    };
    for_each(julia_.builtin.method, [&](Address method) { count(by_line, line_of(method)); });
    for_each(julia_.builtin.specialization, [&](Address instance) {
      const Address method = julia_.method.of_specialization(instance);
      if (method && julia_.type_of(method) == julia_.builtin.method) count(by_method, method);
    });

    std::vector<Members> groups;
    std::map<uint64_t, size_t> index_of_line;
    for_each(julia_.builtin.method, [&](Address method) {
      const uint32_t* alike = by_line.find(line_of(method));
      if (!alike || *alike < kManyMethods) return;
      const auto [entry, is_new] = index_of_line.try_emplace(line_of(method), groups.size());
      if (is_new) {
        const format::Frame site = definition_of(julia_, method);
        groups.push_back(
            {{"methods defined at " + place_of(site), *alike, kind::kMethods, site}, {}});
      }
      groups[entry->second].objects.push_back(method);
    });
    by_method.for_each([&](Address method, uint32_t alike) {
      if (alike < kManyMethods || (header_of(method) & kInImage)) return;
      const std::string name = julia_.text_of(julia_.method.name(method));
      groups.push_back(
          {{"specializations of " + name, alike, kind::kMethods, definition_of(julia_, method)},
           {}});
    });
    return groups;
  }

 private:
  static constexpr const char* kPutting = ", blocked in put!";
  static constexpr const char* kTaking = ", waiting in take!";
  static constexpr const char* kTimed = ", waiting for a Timer";
  static constexpr const char* kFinished = ", finished";
  static constexpr const char* kOther = "";

  template <class Visit>
  void for_each(Address type, Visit visit) const {
    for (const Address object : live_)
      if (julia_.type_of(object) == type) visit(object);
  }

  // A waiting task points to the list that it is in, which is the first field of a condition.
  void list_queues() {
    for (const Address object : live_) {
      const Address type = julia_.type_of(object);
      const std::string_view owner = name_in_base(julia_, type);
      if (owner != "Channel" && owner != "Timer") continue;
      for (const auto& [name, state] :
           {std::pair("cond_put", kPutting), {"cond_take", kTaking}, {"cond", kTimed}}) {
        const auto condition = field_named(julia_, type, name);
        if (!condition || condition->is_reference || !queues_.has_room()) continue;
        if (const Address queue = load(object + condition->offset)) queues_[queue] = state;
      }
    }
  }

  const char* state_of(Address task) {
    if (has_finished(julia_, task)) return kFinished;
    const Address queue = julia_.task.queue(task);
    const char* const* state = queue ? queues_.find(queue) : nullptr;
    return state ? *state : kOther;
  }

  std::string task_name(Address function) const {
    const std::string name = function ? type_name(julia_, tag_of(function), Spelling::usual) : "";
    if (name.empty() || name == "Nothing") return "task (other)";
    const size_t start = name.rfind("typeof(", 0) == 0 ? 7 : 0;
    return "task " + name.substr(start, name.find_first_of(start ? ")" : "{") - start);
  }

  // A method has the name and the module of its function.
  template <class Tasks>
  std::map<Address, Address> methods_of(const Tasks& tasks) const {
    std::map<std::pair<Address, Address>, Address> wanted;
    for (const auto& [key, members] : tasks)
      if (const Address name = key.first ? function_name_of(julia_, key.first) : 0)
        wanted[{julia_.type_name.module(key.first), name}] = key.first;
    std::map<Address, Address> methods;
    for_each(julia_.builtin.method, [&](Address method) {
      const auto found = wanted.find({julia_.method.module(method), julia_.method.name(method)});
      if (found != wanted.end()) methods[found->second] = method;
    });
    return methods;
  }

  const Runtime& julia_;
  const std::deque<Address>& live_;
  AddressMap<const char*> queues_;
};

}  // namespace

Groups::Groups(const Runtime& julia, const std::deque<Address>& live, Address main_task) {
  Grouping grouping(julia, live);
  modules = grouping.modules();
  tasks = grouping.tasks(main_task);
  methods = grouping.methods();
}

bool has_finished(const Runtime& julia, Address task) {
  return julia.task.state(task) != 0 && !julia.task.thread(task);
}

}  // namespace pagescope::gc::julia
