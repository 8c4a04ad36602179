// A small C library. Whoever opens a frame must close it.
#include <stdlib.h>
#include <string.h>

void* frame_open(size_t size) {
  void* pixels = malloc(size);
  return pixels ? memset(pixels, 1, size) : NULL;
}

void frame_close(void* frame) { free(frame); }
