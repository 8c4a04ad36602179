# `make lint` checks everything; FILES="a.cpp b.py" narrows it. clang-tidy skips unchanged files.
ifneq ($(filter lint%,$(MAKECMDGOALS)),)
FILES ?= $(shell find $(wildcard .ci doc gc packaging scripts src test *.mjs) -name node_modules -prune -o -type f -print)
with_shebang = $(shell awk 'FNR == 1 && /^.!.*$(1)/ { print FILENAME } { nextfile }' $(strip $(FILES)) </dev/null)
LINT_C := $(filter %.c %.cpp %.h,$(FILES))
LINT_PYTHON := $(sort $(filter %.py,$(FILES)) $(call with_shebang,python))
LINT_RUBY := $(sort $(filter %.rb %.gemspec %.ru,$(FILES)) $(call with_shebang,ruby))
LINT_JAVA := $(filter %.java,$(FILES))
LINT_SHELL := $(sort $(filter %.sh,$(FILES)) $(call with_shebang,sh$$))
LINT_JAVASCRIPT := $(filter %.js %.mjs,$(FILES))
LINT_PAGE := $(filter src/html/viewer/%.js src/html/viewer/%.d.ts,$(FILES))
TIDY_STAMPS := $(call objects,$(filter-out %.h,$(LINT_C)))
endif

.PHONY: lint lint-layout lint-cpp lint-includes lint-format lint-tidy lint-tidy-stamps lint-python lint-ruby lint-java lint-shell lint-javascript lint-types
lint: lint-layout lint-python lint-ruby lint-java lint-shell lint-javascript lint-types lint-cpp
lint-cpp: lint-includes lint-format lint-tidy

lint-layout:
	@scripts/check-layout $(FILES)
lint-includes:
	@scripts/check-includes $(LINT_C)
lint-format:
	@$(if $(LINT_C),clang-format-14 --dry-run --Werror $(LINT_C))
lint-python:
	@$(if $(LINT_PYTHON),/usr/bin/python3 -m flake8 $(LINT_PYTHON))
lint-ruby:
	@$(if $(LINT_RUBY),/usr/bin/rubocop --cache false --format emacs $(LINT_RUBY))
lint-java:
	@$(if $(LINT_JAVA),checkstyle -c checkstyle.xml $(LINT_JAVA))
lint-shell:
	@$(if $(LINT_SHELL),shellcheck $(LINT_SHELL))
lint-javascript:
	@$(if $(LINT_JAVASCRIPT),scripts/with-node eslint --max-warnings 0 $(LINT_JAVASCRIPT))
# The page's scripts share one scope, so they are always checked together.
lint-types:
	@$(if $(LINT_PAGE),scripts/with-node tsc --project tsconfig.json)

# A second build, with scripts/tidy as its compiler. Headers are checked where they are included.
lint-tidy:
	@MAKEFLAGS=--no-print-directory $(MAKE) -k lint-tidy-stamps BUILD=$(BUILD)/lint INSTALL_PACKAGES=no \
	  CC=scripts/tidy CXX=scripts/tidy
lint-tidy-stamps: $(TIDY_STAMPS)
	@:
$(TIDY_STAMPS): scripts/tidy .clang-tidy $(wildcard */.clang-tidy */*/.clang-tidy)
