# Tests, benchmarks, fuzzing and pictures: all that runs the program.

programs = $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard $(1))))
TESTS ?= tests/commands/*_test.c tests/terminal/*_test.c tests/unit/*_test.c
TEST_PROGRAMS := $(call programs,$(TESTS))
GPU_PROGRAMS := $(call programs,tests/gpu/*_test.c)
BENCH_PROGRAMS := $(call programs,tests/bench/*_bench.c)
SUPPORT := $(call objects,$(wildcard tests/support/*.c))

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
FUZZERS := $(patsubst tests/fuzz/%_fuzz.c,fuzz-%,$(sort $(wildcard tests/fuzz/*_fuzz.c)))
FUZZ_SECONDS ?= 600

.PHONY: programs test test-arm64 test-gpu sanitize bench pictures fuzz $(FUZZERS)

# Builds without running anything, as a cross-compiler must.
programs: $(BUILD)/fplab $(BUILD)/fplab-portable $(TEST_PROGRAMS)

test: all $(TEST_PROGRAMS)
	@FPLAB_PROGRAM=$(BUILD)/fplab sh tests/run.sh $(TEST_PROGRAMS)

test-arm64:
	@$(NEED) arm64
	@TESTS='$(TESTS)' bash tests/install/arm64.sh test

test-gpu: all $(GPU_PROGRAMS)
	@FPLAB_PROGRAM=$(BUILD)/fplab sh tests/run.sh --gpu $(GPU_PROGRAMS)

# With clang, since gcc's UBSan cannot report to a file beside ASan, as forked processes must.
sanitize:
	@$(NEED) sanitize
	@LSAN_OPTIONS=suppressions=$$PWD/tests/leaks.txt:print_suppressions=0 \
	  $(MAKE) test BUILD=$(BUILD)/sanitize CC=clang CFLAGS='-g1 $(SANITIZERS)' SANITIZING=1

# Optimising, and reading GLib's headers for every file, would take longer than the tests do. The
# simulator and the arithmetic are exceptions, since the tests spend most of their time there.
ifdef SANITIZING
OPTIMISED := $(filter $(BUILD)/obj/kernels/sim/% $(BUILD)/obj/kernels/float/%,$(CORE))
PLAIN := $(filter-out $(OPTIMISED),$(CORE)) $(SUPPORT) $(call objects,$(wildcard tests/*/*_test.c))
$(OPTIMISED): private CPPFLAGS += -O1
$(PLAIN): $(BUILD)/glib.pch
$(PLAIN): private CPPFLAGS += -include-pch $(BUILD)/glib.pch
$(BUILD)/glib.pch: $(BUILD)/libraries.mk
	@echo '#include <glib.h>' >$(BUILD)/common.h
	@$(CC) $(PROJECT_CFLAGS) $(CFLAGS) -x c-header $(BUILD)/common.h -o $@
endif

bench: all $(BENCH_PROGRAMS)
	@status=0; for program in $(BENCH_PROGRAMS); do \
	    echo "== $${program##*/}"; FPLAB_PROGRAM=$(BUILD)/fplab $$program || status=1; \
	done; exit $$status

pictures: all
	@$(NEED) test pictures
	xvfb-run -a -s '-screen 0 2000x1400x24' sh tests/tools/pictures.sh $(BUILD)/fplab assets/pictures

fuzz:
	@for fuzzer in $(FUZZERS); do $(MAKE) $$fuzzer || exit; done

# The corpus grows under build/, so the committed seeds stay as they are.
$(FUZZERS): fuzz-%:
	@$(NEED) sanitize
	@$(MAKE) $(BUILD)/fuzz/$*_fuzz BUILD=$(BUILD)/fuzz CC=clang \
	    CFLAGS='-O1 -g1 $(SANITIZERS) -fsanitize=fuzzer-no-link'
	@mkdir -p $(BUILD)/fuzz/corpus/$*
	G_SLICE=always-malloc $(BUILD)/fuzz/$*_fuzz -max_total_time=$(FUZZ_SECONDS) -timeout=10 \
	    -verbosity=0 -print_final_stats=1 -artifact_prefix=$(BUILD)/fuzz/$*- \
	    $(BUILD)/fuzz/corpus/$* $(wildcard tests/fuzz/seeds/$*)

$(BUILD)/%_fuzz: $(BUILD)/obj/tests/fuzz/%_fuzz.o $(CORE)
	$(link) -fsanitize=fuzzer

$(BUILD)/tests/%: $(BUILD)/obj/tests/%.o $(CORE) $(SUPPORT) | $(BUILD)/fplab
	@mkdir -p $(@D)
	$(link) -lcmocka

$(call objects,$(wildcard tests/*/*.c)): | $(BUILD)/test-packages
$(BUILD)/test-packages: assets/packaging/need.sh
	@$(NEED) test
	@touch $@
