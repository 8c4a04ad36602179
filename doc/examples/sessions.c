/* Keeps its sessions in a table, and forgets to free the buffer of each request. */
#include <stdlib.h>
#include <string.h>

enum { kSessions = 2000, kSessionBytes = 40000, kRequestBytes = 100000 };

char* sessions[kSessions];

static void handle_request(int id) {
  char* buffer = malloc(kRequestBytes);
  memset(buffer, id, kRequestBytes);
  sessions[id] = malloc(kSessionBytes);
  memcpy(sessions[id], buffer, kSessionBytes);
}

int main(void) {
  for (int id = 0; id < kSessions; ++id) handle_request(id);
  return 0;
}
