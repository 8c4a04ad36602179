// The `signal` trigger, and its side of the talk with `pagescope snap` (see format/listener.h).
#pragma once

#include <cstdint>
#include <string>

#include "base/descriptor.h"
#include "format/listener.h"

namespace pagescope::gc {

class SignalListener {
 public:
  // Throws if it takes the signal, and the program has a handler of its own for that.
  SignalListener(std::string capture, bool takes_signal);

  // Makes the calling thread the one that `snap` signals, so that none of the host's is
  // interrupted.
  void listen_on_this_thread();
  // Whether `snap` has asked since the last call.
  bool was_signalled();

  // Change it, then publish it.
  format::Listener status;
  void publish() const;
  void close() { page_ = Descriptor(); }

 private:
  Descriptor page_;
  uint64_t signals_before_;
};

}  // namespace pagescope::gc
