# How every library that loads into a runtime is linked: it brings all it needs, and shows none of it.
ADAPTER_FLAGS := -shared -static-libstdc++ -static-libgcc -l:libzstd.a -z nodelete \
  -Wl,--exclude-libs,ALL -Wl,--version-script=gc/adapter.map -Wl,--gc-sections
