/* blocks SHAPE COUNT SIZE [SECONDS]: keeps COUNT blocks as a list or in a table, or only churns. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void** kept;

int main(int argc, char** argv) {
  const size_t count = strtoul(argv[2], NULL, 10), size = strtoul(argv[3], NULL, 10);
  const int is_list = strcmp(argv[1], "list") == 0;
  const size_t slots = is_list ? 0 : strcmp(argv[1], "table") == 0 ? count : 1024;
  if (slots) kept = calloc(slots, sizeof *kept);
  for (size_t i = 0; i < count; ++i) {
    void** block = memset(malloc(size), 1, size);
    if (slots) {
      free(kept[i % slots]);
      kept[i % slots] = block;
    } else {
      *block = kept;
      kept = block;
    }
  }
  if (argc > 4) sleep(strtoul(argv[4], NULL, 10));
  return 0;
}
