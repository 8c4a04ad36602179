# Build settings. Put overrides in Make.user, which git ignores.

VERSION := 0.1.0

# The Julia that the fork is made from. Empty: the one on the PATH, else one that make installs.
JULIA ?=
# Where make installs the runtimes and tools that it does not find.
RUNTIMES ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/pagescope/runtimes

# Whether make installs the Debian packages in scripts/packages that are missing.
INSTALL_PACKAGES ?= yes

# Where `make install` puts pagescope. DESTDIR, if set, goes before it.
PREFIX ?= /usr/local
# Who the .deb names as its maker.
MAINTAINER ?= The pagescope authors <pagescope@example.invalid>

BUILD ?= build
JOBS ?= $(shell nproc)
OPTIMIZE ?= -O2 -g1
WARNINGS ?= -Wall -Wextra -Wshadow
# Our own CI sets it to -Werror.
WERROR ?=
PKG_CONFIG ?= pkg-config
# LLVM 14 to 19 will do.
LLVM_CONFIG ?= $(firstword $(shell command -v llvm-config-14 || command -v llvm-config) llvm-config-14)

-include Make.user
