#include "runtimes/profile.h"

#include "process/injection.h"

namespace pagescope {

namespace {

// Any program that has none of the other runtimes in it.
class NativeProfile final : public RuntimeProfile {
 public:
  NativeProfile() {
    rank = 100;
    name = "native";
    is_fallback = true;
    examples = {{"run", "--sites -- ./server"}};
  }

  void attach(const AttachRequest& request) const override {
    snapshot_by_injecting(request, {name, {"libpagescope-native.so", "pagescope-probe"}});
  }
};

const NativeProfile kNative;

}  // namespace

}  // namespace pagescope
