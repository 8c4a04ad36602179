#include "preload/java_options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define SEPARATORS " \t\r\n\"'"

static const char* const archive = "it writes a class archive";

/* What follows "-XX:" in the options with which the JVM dumps classes, or insists on an archive. */
static const char* const dumping[] = {"ArchiveClassesAtExit=",  "+AutoCreateSharedArchive",
                                      "+RecordDynamicDumpInfo", "+DumpSharedSpaces",
                                      "AOTCacheOutput=",        "AOTMode=record",
                                      "AOTMode=create"};

/* The launcher's options whose value is the next argument. */
static const char* const taking_a_value[] = {"-cp",
                                             "-classpath",
                                             "--class-path",
                                             "-p",
                                             "--module-path",
                                             "--add-modules",
                                             "--add-opens",
                                             "--add-exports",
                                             "--add-reads",
                                             "--patch-module",
                                             "--source",
                                             "--limit-modules",
                                             "--upgrade-module-path",
                                             "--enable-native-access"};

static const char* after(const char* text, const char* prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

static const char* check_file(const char* path, int depth);

/* A file of flags leaves out the "-XX:". */
static const char* check_option(const char* option, int depth) {
  if (strcmp(option, "-minimal") == 0) return "it is a minimal JVM";
  if (strcmp(option, "-Xshare:dump") == 0) return archive;
  const char* flag = after(option, "-XX:") ? after(option, "-XX:") : option;
  if (after(flag, "AOTMode=on")) return "with -XX:AOTMode=on, an agent could stop it from starting";
  for (size_t index = 0; index < COUNT(dumping); ++index)
    if (after(flag, dumping[index])) return archive;
  const char* path = after(flag, "Flags=") ? after(flag, "Flags=") : after(flag, "VMOptionsFile=");
  return path ? check_file(path, depth + 1) : NULL;
}

/* It frees `text`. */
static const char* check_words(char* text, int depth) {
  const char* reason = NULL;
  char* rest = NULL;
  for (char* word = text ? strtok_r(text, SEPARATORS, &rest) : NULL; word && !reason;
       word = strtok_r(NULL, SEPARATORS, &rest))
    reason = check_option(word, depth);
  free(text);
  return reason;
}

static const char* check_file(const char* path, int depth) {
  struct stat status; /* reading a pipe would leave the JVM nothing */
  if (depth > 2 || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return NULL;
  FILE* file = fopen(path, "re");
  if (!file) return NULL;
  char* text = NULL;
  size_t size = 0;
  if (getdelim(&text, &size, 0, file) < 0 && text) *text = 0;
  fclose(file);
  return check_words(text, depth);
}

static const char* check_variable(const char* name) {
  const char* value = getenv(name);
  return value ? check_words(strdup(value), 0) : NULL;
}

static int takes_a_value(const char* option) {
  for (size_t index = 0; index < COUNT(taking_a_value); ++index)
    if (strcmp(option, taking_a_value[index]) == 0) return 1;
  return 0;
}

const char* why_java_refuses_agents(int argc, char** argv, int is_tool) {
  const char* reason = check_variable("JAVA_TOOL_OPTIONS");
  if (!reason) reason = check_variable("_JAVA_OPTIONS");
  for (int index = 1; index < argc && !reason; ++index) {
    const char* option = is_tool ? after(argv[index], "-J") : argv[index];
    if (!option) continue;
    if (*option != '-' || after(option, "--module=")) break; /* the rest are the program's */
    reason = check_option(option, 0);
    if (!is_tool && takes_a_value(option)) ++index;
  }
  return reason;
}
