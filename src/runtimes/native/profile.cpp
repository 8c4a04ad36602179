#include "runtimes/profile.h"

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
};

const NativeProfile kNative;

}  // namespace

}  // namespace pagescope
