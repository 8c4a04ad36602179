/* What `pagescope snap --attach` asks for. */
#pragma once

#include <stddef.h>

enum { RUNTIME, LIBRARY_FOLDER, SNAPSHOT, HOLDERS, FIRST_SETTING, MOST_WORDS = 32 };

/* From FIRST_SETTING on, the words are the settings to leave on: name, value, name, value. */
struct request {
  int count;
  const char* words[MOST_WORDS];
  char text[];
};

/* Tells `snap` why there is no snapshot. The program's own streams are left alone. */
void refuse(const struct request* request, const char* reason);

/* Has Ruby answer the request, waits until it has, and frees the request. */
void ask_ruby(struct request* request);
