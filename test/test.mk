# `make test` runs the unit tests, then pytest. `make test-all` adds the long runs and every runtime.
UNIT_TESTS := $(BUILD)/unit-tests
UNIT_TEST_OBJECTS := $(call objects,$(sort $(shell find test -name '*_test.cpp' -o -name '*_test.c')))
# own_memory.cpp is for profiled processes.
TESTED_OBJECTS := $(filter-out %/own_memory.cpp.o,$(RECORDER)) $(CORE)
TESTED_OBJECTS += $(call objects,gc/hotspot/options.cpp gc/hotspot/layout/type_names.cpp \
  gc/julia/patch/countdown_patch.cpp gc/julia/patch/detour.cpp gc/julia/patch/relocation.cpp \
  gc/julia/heap/slot_reader.cpp)
TESTED_OBJECTS += $(call objects,$(filter-out %_test.cpp,$(wildcard test/fuzz/*.cpp)))
UNIT_TEST_LIBS += -lgmock_main -lgmock -lgtest -lrapidcheck -lzstd -lfmt -lz -lcapstone

$(UNIT_TEST_OBJECTS): OWN_CPPFLAGS += -Itest
$(UNIT_TEST_OBJECTS): OPTIMIZE := -O1 -g1
$(UNIT_TESTS): $(UNIT_TEST_OBJECTS) $(TESTED_OBJECTS)
	$(call link,$(UNIT_TEST_LIBS))

$(BUILD)/hook-driver: $(call objects,test/julia/hook_driver.cpp gc/julia/patch/detour.cpp \
  gc/julia/patch/relocation.cpp)
	$(call link,$(CAPSTONE_LIBS) -ldl)

.PHONY: test test-all
TEST_FORKS := $(BUILD)/forks/julia-1.10/bin/julia $(BUILD)/forks/julia-1.12/bin/julia
test test-all: all $(UNIT_TESTS) $(TEST_FORKS) $(BUILD)/hook-driver
test:
	@scripts/run-tests $(UNIT_TESTS) test -m "not long"
test-all:
	@scripts/run-tests $(UNIT_TESTS) test --all
