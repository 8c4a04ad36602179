/* The fork's `julia`: what Julia's own main does, with the profiler linked in. */
#include <julia.h>

JULIA_DEFINE_FAST_TLS

int jl_load_repl(int argc, char** argv);
void pagescope_julia_boot(int argc, char** argv, int is_fork);

int main(int argc, char** argv) {
  pagescope_julia_boot(argc, argv, 1);
  return jl_load_repl(argc, argv);
}
