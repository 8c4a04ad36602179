# `make lint` checks everything; FILES="a.cpp b.py" narrows it. Reruns tidy only what changed.
ifneq ($(filter lint%,$(MAKECMDGOALS)),)
FILES ?= $(shell find $(wildcard .ci doc gc scripts src test) -name node_modules -prune -o -type f -print)
with_shebang = $(shell awk 'FNR == 1 && /^.!.*$(1)/ { print FILENAME } { nextfile }' $(strip $(FILES)) </dev/null)
LINT_C := $(filter %.c %.cpp %.h,$(FILES))
LINT_PYTHON := $(sort $(filter %.py,$(FILES)) $(call with_shebang,python))
LINT_SHELL := $(sort $(filter %.sh,$(FILES)) $(call with_shebang,sh$$))
TIDY_STAMPS := $(call objects,$(filter-out %.h,$(LINT_C)))
endif

.PHONY: lint lint-cpp lint-format lint-tidy lint-tidy-stamps lint-python lint-shell
lint: lint-python lint-shell lint-cpp
lint-cpp: lint-format lint-tidy

lint-format:
	@$(if $(LINT_C),clang-format-14 --dry-run --Werror $(LINT_C))
lint-python:
	@$(if $(LINT_PYTHON),/usr/bin/python3 -m flake8 $(LINT_PYTHON))
lint-shell:
	@$(if $(LINT_SHELL),shellcheck $(LINT_SHELL))

# A second build, with scripts/tidy as its compiler. Headers are checked where they are included.
lint-tidy:
	@MAKEFLAGS=--no-print-directory $(MAKE) -k lint-tidy-stamps BUILD=$(BUILD)/lint INSTALL_PACKAGES=no \
	  CC=scripts/tidy CXX=scripts/tidy
lint-tidy-stamps: $(TIDY_STAMPS)
	@:
$(TIDY_STAMPS): scripts/tidy .clang-tidy $(wildcard */.clang-tidy */*/.clang-tidy)
