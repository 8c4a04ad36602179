# Installs the Debian packages that the goals need. make brings an included file up to date before
# it builds anything, so including the stamp puts this first.
export JULIA RUNTIMES

PACKAGE_LISTS := build
PACKAGE_LISTS += $(if $(filter test% bench% lint% %/unit-tests,$(MAKECMDGOALS)),test)
PACKAGE_LISTS += $(if $(filter dist test test-all,$(MAKECMDGOALS)),dist)
PACKAGE_LISTS += $(if $(filter test-all,$(MAKECMDGOALS)),test-all)
PACKAGE_LISTS += $(if $(filter fuzz% test-all,$(MAKECMDGOALS)),fuzz)
PACKAGE_LISTS += $(if $(filter lint%,$(MAKECMDGOALS)),lint)
PACKAGE_LISTS += $(if $(filter bench%,$(MAKECMDGOALS)),bench)
PACKAGE_STAMP := $(BUILD)/packages/$(subst $() ,-,$(strip $(PACKAGE_LISTS))).mk

# make updates included files even under -n, -q or -t, so look for those letters in MAKEFLAGS.
IS_DRY_RUN := $(strip $(foreach letter,n q t,$(findstring $(letter),$(filter-out -%,$(firstword $(MAKEFLAGS))))))
ifeq ($(INSTALL_PACKAGES)$(MAKE_RESTARTS)$(IS_DRY_RUN),yes)
ifneq ($(filter-out clean uninstall,$(or $(MAKECMDGOALS),all)),)
$(PACKAGE_STAMP): $(PACKAGE_LISTS:%=scripts/packages/%.txt) $(wildcard /var/lib/dpkg/status)
	@scripts/install-packages $(filter %.txt,$^)
	@touch $@

# make would complain of a missing stamp, so create one that is out of date.
$(if $(wildcard $(PACKAGE_STAMP)),,$(shell mkdir -p $(BUILD)/packages && touch -d @1 $(PACKAGE_STAMP)))
include $(PACKAGE_STAMP)
endif
endif
