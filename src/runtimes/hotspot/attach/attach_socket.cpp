#include "runtimes/hotspot/attach/attach_socket.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/proc.h"
#include "process/attach_request.h"
#include "runtimes/hotspot/attach/readiness.h"

namespace pagescope::hotspot {
namespace {

namespace fs = std::filesystem;

// The JVM names these files by the id that it has in its own namespace.
fs::path file_in_tmp(pid_t pid, const char* prefix) {
  const pid_t inner = status_number(proc(pid), "NStgid:");
  return through_root_of(pid, fmt::format("/tmp/{}{}", prefix, inner ? inner : pid));
}

[[noreturn]] void refuse_for_stray(pid_t pid, const fs::path& file) {
  throw Error(fmt::format("{} is in the way of attaching to process {}; remove that file",
                          file.string(), pid));
}

// Not open if nothing listens there.
Descriptor try_to_connect(pid_t pid, const fs::path& path, const Deadline& deadline) {
  if (std::error_code missing; fs::is_symlink(path, missing)) refuse_for_stray(pid, path);
  sockaddr_un address{AF_UNIX, {}};
  path.string().copy(address.sun_path, sizeof address.sun_path - 1);
  Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  while (connect(connection.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
    if (errno != EAGAIN) return Descriptor();
    deadline.wait_a_moment(pid, "it is busy with other tools (raise --timeout)");
  }
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.pid != pid)
    refuse_for_stray(pid, path);
  return connection;
}

// The JVM ignores a trigger that is not its user's, and looks in its current folder first. The lock
// makes one `snap` wait for another, since a second SIGQUIT would print a thread dump.
Descriptor lock_trigger(pid_t pid, const fs::path& path, const Deadline& deadline) {
  for (const fs::path& place : {proc(pid) / "cwd" / path.filename(), path})
    if (struct stat file{}; lstat(place.c_str(), &file) == 0 && file.st_uid != geteuid())
      refuse_for_stray(pid, place);
  Descriptor trigger(
      open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (!trigger)
    throw Error(fmt::format("cannot create {}: {}", path.string(), std::strerror(errno)));
  while (flock(trigger.get(), LOCK_EX | LOCK_NB) != 0)
    deadline.wait_a_moment(pid, "another `pagescope snap` is still waiting for it");
  return trigger;
}

// The trigger records the signal, for the next `snap` if this one gives up before it is handled.
void signal_once(pid_t pid, const Descriptor& trigger) {
  const std::string signalled = start_time_of(pid);
  if (read_all(trigger.get()) == signalled) return;
  if (kill(pid, SIGQUIT) != 0)
    throw Error(fmt::format("cannot signal process {}: {}", pid, std::strerror(errno)));
  if (ftruncate(trigger.get(), 0) == 0 && lseek(trigger.get(), 0, SEEK_SET) == 0)
    write_all(trigger.get(), signalled);
}

}  // namespace

Descriptor connect_to_listener(pid_t pid, const Deadline& deadline) {
  const fs::path socket = file_in_tmp(pid, ".java_pid");
  Descriptor connection = try_to_connect(pid, socket, deadline);
  if (connection) return connection;

  require_harmless_sigquit(pid);
  const fs::path trigger = file_in_tmp(pid, ".attach_pid");
  const Descriptor lock = lock_trigger(pid, trigger, deadline);
  if (!fs::exists(socket)) signal_once(pid, lock);
  // If we give up, the trigger stays: without it, a signal handled late prints a thread dump.
  while (!fs::exists(socket)) {
    require_running(pid);
    deadline.wait_a_moment(pid, "it has not opened its attach socket (raise --timeout)");
  }
  unlink(trigger.c_str());
  connection = try_to_connect(pid, socket, deadline);
  if (!connection) refuse_for_stray(pid, socket);
  return connection;
}

}  // namespace pagescope::hotspot
