// The name of a capture, in which %p is a process id, %h the host, and %% a percent sign.
#pragma once

#include <sys/types.h>

#include <string>

namespace pagescope {

bool has_process_id(const std::string& pattern);

// As in heap.4711.pgs for heap.pgs.
std::string with_id_before_extension(const std::string& path, pid_t pid);

// Returns a pattern that has %p as it is. Any other gets the id before its extension.
std::string with_process_id(const std::string& pattern, pid_t pid);

std::string expand_pattern(const std::string& pattern, pid_t pid);

std::string host_name();

}  // namespace pagescope
