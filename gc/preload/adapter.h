/* `pagescope run` preloads this shim into every process of the command, launcher scripts included.
 * It does nothing until a runtime's main calls the function that stands in for the runtime's own.
 */
#pragma once

#include <limits.h>

/* Where the library of that name would be: beside the shim. */
void find_adapter(const char* name, char path[PATH_MAX]);

/* As dlopen, but says why if it fails. */
void* load_adapter(const char* path, int flags);
