# Installing, the Debian package, the archive and a CUDA compiler. See docs/student/install.md.

PREFIX ?= /usr/local
GENERATED := $(BUILD)/fplab.1 $(BUILD)/outlines.json
INSTALLER := sh assets/packaging/install.sh

.PHONY: install uninstall deb dist dist-arm64

install: $(BUILD)/fplab $(GENERATED)
	@$(INSTALLER) install "$(DESTDIR)" "$(PREFIX)" $^

uninstall:
	@$(INSTALLER) uninstall "$(DESTDIR)" "$(PREFIX)"

deb: $(BUILD)/fplab $(GENERATED)
	@$(NEED) package
	@sh assets/packaging/deb.sh $(BUILD) $^

dist: $(BUILD)/fplab-portable $(GENERATED)
	@$(NEED) package
	@sh assets/packaging/dist.sh $(BUILD) $^

dist-arm64:
	@$(NEED) arm64
	@mkdir -p $(BUILD)
	@TESTS= bash tests/install/arm64.sh dist $(BUILD)

# The course needs no compiler, so the offer is made once, and the course opens whatever the answer.
run: $(BUILD)/compiler-offered
$(BUILD)/compiler-offered: | all
	@{ $(NEED) compiler && $(NEED) cuda-c++; } || \
	    echo 'Only editing kernels needs that. `fplab doctor` says how to get it later.'
	@touch $@

# The older kind of search path also serves the libraries that the libraries need.
$(BUILD)/fplab-portable: $(call objects,tui/main.c) $(CORE)
	$(link) -Wl,--disable-new-dtags,-rpath,'$$ORIGIN'

$(BUILD)/fplab.1: $(BUILD)/fplab assets/manual/fplab.1.in
	$(call step,write,$@) $< _manual assets/manual/fplab.1.in >$@
