# The text of every page is stored for the search, which then need not run the lessons' kernels.

# Under the sanitizers this would take half a minute, and only the test that installs needs it.
ifneq ($(if $(SANITIZING),$(filter %/install_test,$(TEST_PROGRAMS)),always),)
all: $(BUILD)/passages.json
endif
install deb dist: | $(BUILD)/passages.json

$(BUILD)/passages.json: $(BUILD)/outlines.json
	$(call step,write,$@) LC_ALL=C.UTF-8 FPLAB_DEVICE=sim $(BUILD)/fplab --lang en list --passages \
	    >$@.new && mv $@.new $@
