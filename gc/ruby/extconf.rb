# frozen_string_literal: true

# The gem builds the same library as `make` does. It needs Debian's libzstd-dev, libxxhash-dev and
# libprotozero-dev, or their like.
require "mkmf"

root = File.expand_path("../..", __dir__)
sources = Dir.glob("{gc/ruby,gc/recorder,gc/malloc,src/base,src/format}/**/*.cpp", base: root)
$srcs = sources.map { |source| File.join(root, source) }
$VPATH.concat(sources.map { |source| "$(srcdir)/../../#{File.dirname(source)}" }.uniq)
$INCFLAGS.prepend("-I$(srcdir)/.. -I$(srcdir)/../../src ")
$CXXFLAGS << " -std=c++17 -O2 -fvisibility=hidden"
$DLDFLAGS << " -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL" \
             " -Wl,--version-script=$(srcdir)/../adapter.map"
$LOCAL_LIBS << " -l:libzstd.a"
create_makefile("pagescope/native")
