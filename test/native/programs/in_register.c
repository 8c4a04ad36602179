/* The only pointer to a large block is in a register of a thread that never stops running. */
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { kBytes = 100 << 20 };

static void* spin(void* inverted) {
  __asm__ volatile("mov %0, %%r12; not %%r12; 1: pause; jmp 1b" : : "r"(inverted) : "r12");
  return NULL;
}

static void* make_block(void* result) {
  *(uintptr_t*)result = ~(uintptr_t)memset(malloc(kBytes), 1, kBytes);
  return NULL;
}

int main(void) {
  /* A thread that has ended leaves no copy of the pointer that would count. */
  pthread_t maker, spinner;
  void* inverted = NULL;
  pthread_create(&maker, NULL, make_block, &inverted);
  pthread_join(maker, NULL);
  pthread_attr_t fresh_stack;
  pthread_attr_init(&fresh_stack);
  pthread_attr_setstacksize(&fresh_stack, 64 << 20);
  pthread_create(&spinner, &fresh_stack, spin, inverted);
  usleep(200000);
  return 0;
}
