// Keeps 100 MiB in a container whose destructor runs at exit, and catches a failed `new`.
#include <cstdio>
#include <map>
#include <string>

namespace shop {

std::map<int, std::string> catalogue;

void load() {
  for (int id = 0; id < 100'000; ++id) catalogue[id] = std::string(1000, 'x');
}

}  // namespace shop

int main(int argc, char** /*argv*/) {
  shop::load();
  try {
    std::puts(std::string(size_t{1} << 60 >> argc, 'x').c_str());
  } catch (const std::bad_alloc&) {
    std::puts("caught");
  }
}
