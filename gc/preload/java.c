/* The main of `java`, and of each JDK tool, expands argument files and then calls JLI_Launch.
 * Adding the agent there is silent, whereas JAVA_TOOL_OPTIONS makes the JVM print a line. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "preload/adapter.h"
#include "preload/java_options.h"

#define AGENT "libpagescope-hotspot.so"

/* As in libjli's java.h, where a jboolean is an unsigned char. */
typedef int launch_function(int argc, char** argv, int tool_argc, const char** tool_argv,
                            int class_path_count, const char** class_path, const char* full_version,
                            const char* dot_version, const char* program, const char* launcher,
                            unsigned char is_tool, unsigned char wildcards, unsigned char windowed,
                            int ergonomics);

/* NULL if the agent does not load. We try that first, since the JVM would exit over it. */
static char* agent_option(int is_tool) {
  char path[PATH_MAX];
  find_adapter(AGENT, path);
  if (access(path, F_OK) != 0) {
    fprintf(stderr, "pagescope: %s is missing; install a JDK and run `make` (profiling is off)\n",
            path);
    return NULL;
  }
  /* The JVM ends the path at a '='. Once the agent is loaded, its soname finds it too. */
  const char* name = strchr(path, '=') ? AGENT : path;
  if (!load_adapter(path, RTLD_LAZY) || !load_adapter(name, RTLD_LAZY | RTLD_NOLOAD)) return NULL;
  char* option = NULL;
  return asprintf(&option, "%s-agentpath:%s", is_tool ? "-J" : "", name) < 0 ? NULL : option;
}

/* The agent goes first, since what follows the main class or source file is the program's. */
static void add_agent(int* argc, char*** argv, int is_tool) {
  const char* refusal = why_java_refuses_agents(*argc, *argv, is_tool);
  if (refusal) {
    fprintf(stderr, "pagescope: this JVM runs unprofiled: %s, and then allows no agent\n", refusal);
    return;
  }
  char* option = agent_option(is_tool);
  if (!option) return;
  /* The launcher executes itself again, with these arguments, if it has to set LD_LIBRARY_PATH. */
  const int is_present = *argc > 1 && strcmp((*argv)[1], option) == 0;
  char** longer = is_present ? NULL : calloc((size_t)*argc + 2, sizeof *longer);
  if (!longer) {
    free(option);
    return;
  }
  longer[0] = (*argv)[0];
  longer[1] = option;
  for (int index = 1; index < *argc; ++index) longer[index + 1] = (*argv)[index];
  *argv = longer;
  ++*argc;
}

/* NOLINTNEXTLINE(readability-identifier-naming) */
__attribute__((visibility("default"))) int JLI_Launch(
    int argc, char** argv, int tool_argc, const char** tool_argv, int class_path_count,
    const char** class_path, const char* full_version, const char* dot_version, const char* program,
    const char* launcher, unsigned char is_tool, unsigned char wildcards, unsigned char windowed,
    int ergonomics) {
  const char* capture = getenv("PAGESCOPE_OUT");
  if (capture && *capture && argc > 0) add_agent(&argc, &argv, is_tool);
  /* RTLD_NEXT would miss a libjli that a launcher loaded privately. */
  void* libjli = dlopen("libjli.so", RTLD_LAZY | RTLD_NOLOAD);
  return ((launch_function*)dlsym(libjli ? libjli : RTLD_NEXT, "JLI_Launch"))(
      argc, argv, tool_argc, tool_argv, class_path_count, class_path, full_version, dot_version,
      program, launcher, is_tool, wildcards, windowed, ergonomics);
}
