# Formatting, linters and the type checker. FILES narrows the first two to some files or folders.

FILES ?= .ci assets docs kernels lessons lua tests tui
FOUND = $(or $(wildcard $(FILES)),$(error FILES names nothing that exists: $(FILES)))
# Fixtures and fuzzing seeds are data, and some are malformed on purpose.
sources = $(sort $(filter $(1),$(shell find $(FOUND) \
    \( -name fixtures -o -name seeds \) -prune -o -type f -print)))
C_FILES = $(call for_system,$(SYSTEM),$(call sources,%.c))
C_AND_CUDA_FILES = $(call sources,%.c %.h %.cu %.cuh)
LUA_FILES = $(call sources,%.lua)
each = $(if $(strip $(1)),printf '%s\n' $(1) | xargs,:)

# Debian has neither stylua nor lua-language-server; they come from conda-forge.
LUA_TOOLS := $(abspath $(BUILD))/lua-tools
WITH_LUA_TOOLS := PATH="$$PATH:$(LUA_TOOLS)/bin"
LINTERS := lint-layout lint-warnings lint-tidy lint-lua lint-scripts lint-boundaries \
    $(if $(filter linux,$(SYSTEM)),lint-macos)

.PHONY: format lint typecheck lint-tools lua-tools $(LINTERS)

format: lua-tools
	@$(NEED) format
	@$(call each,$(C_AND_CUDA_FILES)) clang-format -i
	@$(call each,$(LUA_FILES)) env $(WITH_LUA_TOOLS) python3 tests/tools/format_lua.py

lint:
	@$(MAKE) --keep-going $(LINTERS)

$(LINTERS): lint-tools
lint-tools: lua-tools
	@$(NEED) test format lint

lua-tools:
	@$(WITH_LUA_TOOLS) sh .ci/lua-tools.sh $(LUA_TOOLS)

lint-layout:
	@$(call each,$(C_AND_CUDA_FILES)) clang-format --dry-run --Werror
	@$(call each,$(LUA_FILES)) env $(WITH_LUA_TOOLS) python3 tests/tools/format_lua.py --check

# These are the ordinary objects, so a build that follows has nothing left to compile.
lint-warnings:
	@rm -f $(call objects,$(C_FILES))
	@$(MAKE) -s $(BUILD)/libraries.mk $(call objects,$(C_FILES)) CFLAGS='$(CFLAGS) -Werror'

# Starting clang-tidy would be a third of the work, so each run takes many files.
lint-tidy:
	@$(call each,$(C_FILES)) -n 20 -P $(FPLAB_JOBS) sh -c 'clang-tidy --quiet "$$@" -- \
	    $(PROJECT_CFLAGS) -Ikernels/runtime/include -fno-caret-diagnostics' -

lint-lua:
	@$(call each,$(LUA_FILES)) luacheck --quiet --no-color --formatter plain

lint-scripts:
	@$(call each,$(call sources,%.sh %.bash .ci/run)) shellcheck --external-sources
	@$(call each,$(call sources,%.py)) flake8 --max-line-length 100

lint-boundaries:
	@sh .ci/boundaries.sh
	@sh .ci/unmarked.sh

typecheck: lua-tools
	@$(WITH_LUA_TOOLS) lua-language-server --check=. --checklevel=Warning \
	    --logpath=$(BUILD)/typecheck --metapath=$(BUILD)/typecheck/meta >$(BUILD)/typecheck.log \
	    || { tr '\r' '\n' <$(BUILD)/typecheck.log | grep -v '^[ >=0-9/]*$$\|^>.*[0-9]/[0-9]'; exit 1; }
	@echo "Lua types: no problems found"
