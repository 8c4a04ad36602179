# frozen_string_literal: true

# The gem builds the same library as `make` does. It needs Debian's libzstd-dev, libxxhash-dev and
# libprotozero-dev, or their like.
require "mkmf"

folders = %w[gc/ruby gc/recorder src/format].map { |folder| "$(srcdir)/../../#{folder}" }
$srcs = Dir[File.expand_path("../../{gc/ruby,gc/recorder,src/format}/*.cpp", __dir__)]
$VPATH.concat(folders)
$INCFLAGS.prepend("-I$(srcdir)/.. -I$(srcdir)/../../src ") # first: Ruby has a ruby/vm.h too
$CXXFLAGS << " -std=c++17 -O2 -fvisibility=hidden"
$DLDFLAGS << " -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL" \
             " -Wl,--version-script=$(srcdir)/../adapter.map"
$LOCAL_LIBS << " -l:libzstd.a"
create_makefile("pagescope/native")
