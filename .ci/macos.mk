# Compiling for macOS, on Linux.

MACOS_TOOLS ?= $(abspath $(BUILD))/macos-tools
MACOS_CLANG := $(MACOS_TOOLS)/clang
MACOS_HEADERS := -isystem $(MACOS_TOOLS)/include
MACOS_CHECK := $(MACOS_CLANG) -cc1 -triple arm64-apple-macos13 -fgnuc-version=4.2.1 -fblocks \
    -fdefine-target-os-macros -isystem $(MACOS_TOOLS)/ziglang/lib/include \
    -isystem $(MACOS_TOOLS)/sdk/usr/include $(MACOS_HEADERS) -I. \
    -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -Werror
# properties.c is compiled with a user's program, and screen_bench.c needs a header that zig lacks.
MACOS_C_FILES = $(filter-out %/library/properties.c %/screen_bench.c, \
    $(call for_system,macos,$(call sources,%.c)))
MACOS_CUDA := $(MACOS_CLANG) -x cuda -nocudainc -nocudalib --cuda-path=none --cuda-gpu-arch=sm_75 \
    -Xclang -target-sdk-version=11.5 -std=gnu++17 -w -D__CUDACC__ -Ikernels/runtime/include \
    -include cuda_runtime.h tests/programs/portable.cu
MACOS_PROCESSORS := aarch64 x86_64

.PHONY: lint-macos macos $(addprefix macos-,$(MACOS_PROCESSORS))

$(MACOS_CLANG): .ci/macos-tools.sh
	@$(NEED) test macos
	@sh $< $(MACOS_TOOLS)

# Starting clang and reading GLib's headers would be most of the work, so one run of its front end
# takes many files, and those headers are read once.
lint-macos: $(MACOS_CLANG)
	@mkdir -p $(BUILD)
	@$(MACOS_CHECK) -emit-pch -x c-header $(MACOS_TOOLS)/include/glib.h -o $(BUILD)/macos-glib.pch
	@$(call each,$(MACOS_C_FILES)) -n 50 -P $(FPLAB_JOBS) $(MACOS_CHECK) -include-pch $(BUILD)/macos-glib.pch -fsyntax-only
	@$(MACOS_CUDA) -fsyntax-only

macos: $(addprefix macos-,$(MACOS_PROCESSORS))
	@$(MACOS_CUDA) --cuda-host-only -c -o $(BUILD)/macos-aarch64/portable.o

$(addprefix macos-,$(MACOS_PROCESSORS)): macos-%: $(MACOS_CLANG)
	@ZIG_GLOBAL_CACHE_DIR=$(MACOS_TOOLS)/cache ZIG_LOCAL_CACHE_DIR=$(MACOS_TOOLS)/cache \
	    $(MAKE) $(BUILD)/macos-$*/fplab BUILD=$(BUILD)/macos-$* SYSTEM=macos NEED=: \
	    CC='$(MACOS_TOOLS)/ziglang/zig cc -target $*-macos.13.0' CFLAGS='-O2 -Werror' LDFLAGS= \
	    LIBRARY_CFLAGS='$(MACOS_HEADERS)' LIBS=$(MACOS_TOOLS)/libraries.tbd
