# `make run` opens the course and `make test` tests it. docs/contributor/development.md has the rest.

BUILD ?= build
CFLAGS ?= -O2 -g
NEED := sh assets/packaging/need.sh
SYSTEM := $(if $(filter Darwin,$(shell uname)),macos,linux)
include kernels/system/$(SYSTEM)/system.mk

# A named task uses every core. A single file is built as make would anyway, and so is anything
# that follows `clean`.
FPLAB_JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
ifeq ($(MAKELEVEL)$(filter $(BUILD)/% clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(FPLAB_JOBS)
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory

# `make V=1` shows whole commands, and `make -s` shows nothing.
SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
step = $(if $(V),,@$(if $(SILENT),,echo '  $(1) $(2)';))

PROJECT_CFLAGS = -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -ffp-contract=off -I. $(LIBRARY_CFLAGS) \
    $(SYSTEM_CFLAGS)
LIBS = $(LIBRARY_LIBS) -lunistring -lgettextpo $(SYSTEM_LIBS) -lm
link = $(call step,link,$@) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
# $(call for_system,SYSTEM,FILES) leaves out the files of other systems.
for_system = $(filter-out kernels/system/%,$(2)) $(filter kernels/system/$(1)/%,$(2))
# What is in a folder named library runs inside users' programs, and not in fplab.
SOURCES := $(sort $(shell find kernels lua tui -name '*.c' ! -path '*/library/*' ! -path tui/main.c))
CORE := $(call objects,$(call for_system,$(SYSTEM),$(SOURCES)))

.PHONY: all run clean translate
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/fplab $(BUILD)/outlines.json

run: all
	@$(BUILD)/fplab

clean:
	rm -rf $(BUILD)

$(BUILD)/fplab: $(call objects,tui/main.c) $(CORE)
	$(link)

# With the lessons' titles and steps on file, the contents screen need not load every lesson.
$(BUILD)/outlines.json: $(BUILD)/stored
	$(call step,write,$@) $(BUILD)/fplab --lang en list --outlines >$@.new && mv $@.new $@

# The translations, the Lua library and the lessons, compiled.
$(BUILD)/stored: $(BUILD)/fplab $(shell find assets lessons lua -name '*.po' -o -name '*.lua')
	$(call step,write,$@) rm -rf $@ $@.new && $< --lang en _store $@.new && mv $@.new $@

# Brings the program's own .po files up to date, as in `make translate TO=zh PART=tui`.
translate: $(BUILD)/fplab
	@$(NEED) gettext
	@$< translate --program --lang $(or $(TO),$(error Name the language, as in TO=zh)) \
	    $(addprefix --part ,$(PART))

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(call step,compile,$<) $(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# make remakes an included file before all else, so libraries are installed before any compiling.
$(BUILD)/libraries.mk: assets/packaging/need.sh assets/packaging/libraries.sh
	@$(NEED) build
	@mkdir -p $(@D)
	@sh assets/packaging/libraries.sh $(SYSTEM_PACKAGES) >$@

ifneq ($(filter-out clean uninstall,$(or $(MAKECMDGOALS),all)),)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
include $(BUILD)/libraries.mk
endif

include tests/tests.mk .ci/checks.mk .ci/macos.mk $(wildcard assets/packaging/*.mk kernels/*/*.mk)
