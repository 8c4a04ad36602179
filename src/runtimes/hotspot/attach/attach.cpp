#include "runtimes/hotspot/attach/attach.h"

#include <fmt/core.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/error.h"
#include "runtimes/hotspot/attach/attach_socket.h"
#include "runtimes/hotspot/attach/vm_flags.h"

namespace pagescope::hotspot {
namespace {

constexpr size_t kLongestArgument = 1024;
constexpr size_t kLongestReply = 4096;

[[noreturn]] void refuse_for_no_agents(pid_t pid) {
  throw Error(fmt::format(
      "process {} takes no agents while it runs; start it with -XX:+EnableDynamicAgentLoading, or "
      "with `pagescope run --at signal`",
      pid));
}

// The JVM closes the connection after it.
std::string read_reply(pid_t pid, int socket, const Deadline& deadline) {
  std::array<char, kLongestReply> reply{};
  size_t size = 0;
  while (size < reply.size()) {
    const ssize_t count = recv(socket, &reply[size], reply.size() - size, 0);
    if (count > 0) {
      size += static_cast<size_t>(count);
    } else if (count < 0 && errno == EAGAIN) {
      deadline.wait_a_moment(pid, "it is still busy (raise --timeout, or try --no-holders)");
    } else {
      break;
    }
  }
  return {reply.data(), size};
}

}  // namespace

void load_agent(pid_t pid, const std::string& library, const std::string& options,
                const Deadline& deadline) {
  if (library.size() > kLongestArgument)
    throw Error(fmt::format("a JVM takes paths of up to {} bytes; move pagescope to a shorter one",
                            kLongestArgument));
  if (!boolean_flag(pid, "EnableDynamicAgentLoading").value_or(true)) refuse_for_no_agents(pid);

  const Descriptor socket = connect_to_listener(pid, deadline);
  // The protocol's version, the command, and its three arguments. "true": the name is a path.
  const std::string request = fmt::format("1{0}load{0}{1}{0}true{0}{2}{0}", '\0', library, options);
  std::string reply;
  if (write_all(socket.get(), request) == 0) reply = read_reply(pid, socket.get(), deadline);

  // A status on one line, then text. Since JDK 21 the status is 0 even if the library did not load.
  if (reply == "0\nreturn code: 0\n") return;
  if (reply.empty()) throw Error(fmt::format("process {} ended before it answered", pid));
  if (reply.find("EnableDynamicAgentLoading") != std::string::npos) refuse_for_no_agents(pid);
  std::string text = reply.substr(reply.find('\n') + 1);
  std::replace(text.begin(), text.end(), '\n', ' ');
  throw Error(fmt::format("process {} could not load the agent: {}(try `pagescope doctor java`)",
                          pid, text));
}

}  // namespace pagescope::hotspot
