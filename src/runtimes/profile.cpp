#include "runtimes/profile.h"

#include <algorithm>

#include "base/error.h"
#include "base/proc.h"

namespace pagescope {

namespace {

std::vector<const RuntimeProfile*>& registered() {
  static std::vector<const RuntimeProfile*> profiles;
  return profiles;
}

}  // namespace

RuntimeProfile::RuntimeProfile() { registered().push_back(this); }

RuntimeProfile::~RuntimeProfile() {
  registered().erase(std::find(registered().begin(), registered().end(), this));
}

void RuntimeProfile::attach(const AttachRequest& /*request*/) const {
  throw Error(name + " cannot be attached to; start it with `pagescope run --at signal`");
}

std::vector<const RuntimeProfile*> runtime_profiles() {
  std::vector<const RuntimeProfile*> profiles = registered();
  std::sort(profiles.begin(), profiles.end(),
            [](const auto* a, const auto* b) { return a->rank < b->rank; });
  return profiles;
}

std::string folder_after(const std::string& path, std::string_view marker) {
  const size_t found = path.rfind(marker);
  if (found == std::string::npos) return {};
  const size_t start = found + marker.size();
  return path.substr(start, path.find('/', start) - start);
}

const RuntimeProfile* profile_of(const format::Process& process) {
  for (const RuntimeProfile* profile : registered())
    if (profile->name == process.runtime) return profile;
  return nullptr;
}

const RuntimeProfile& profile_of_running(pid_t pid) {
  const std::vector<const RuntimeProfile*> profiles = runtime_profiles();
  for (const RuntimeProfile* profile : profiles)
    for (const std::string& file : profile->own_files)
      if (mapped_file(pid, file)) return *profile;
  return **std::find_if(profiles.begin(), profiles.end(),
                        [](const auto* each) { return each->is_fallback; });
}

std::string each_runtimes(std::string RuntimeFacts::*fact, const char* separator) {
  std::string text;
  for (const RuntimeFacts* profile : runtime_profiles())
    if (!(profile->*fact).empty()) text += (text.empty() ? "" : separator) + profile->*fact;
  return text;
}

}  // namespace pagescope
