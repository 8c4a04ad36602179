/* What `pagescope snap --attach` asks for. */
#pragma once

#include <stddef.h>

enum { RUNTIME, LIBRARY_FOLDER, SNAPSHOT, HOLDERS, FIRST_SETTING, MOST_WORDS = 32 };

/* After FIRST_SETTING come the names and values of the settings to leave on, in turns. */
struct request {
  int count;
  const char* words[MOST_WORDS];
  char text[];
};

/* Tells `snap` why there is no snapshot. The program's own streams are left alone. */
void refuse(const struct request* request, const char* reason);

/* Takes over the request. */
void ask_ruby(struct request* request);
