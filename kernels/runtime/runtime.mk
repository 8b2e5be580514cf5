# The library that users' programs are linked with. It runs inside them, so it never takes fplab's
# own CFLAGS, which may ask for a sanitizer. properties.c is compiled with each program.
LIBRARY := $(addprefix kernels/runtime/library/,faults.c calls.c errors.c exchange.c volumes.c)

$(BUILD)/fplab $(BUILD)/fplab-portable: | $(BUILD)/runtime.o $(BUILD)/runtime-heap.o
$(BUILD)/runtime.o: $(LIBRARY) kernels/system/$(SYSTEM)/library/loading.c
$(BUILD)/runtime-heap.o: $(wildcard $(addprefix kernels/system/$(SYSTEM)/library/,heap.c files.c))
$(BUILD)/runtime.o $(BUILD)/runtime-heap.o: $(wildcard kernels/runtime/library/*.h) \
    kernels/runtime/protocol.h kernels/compile/embedded.h kernels/runtime/include/fplab/pages.h
	@mkdir -p $(@D)
	$(call step,compile,$@) $(CC) $(PROJECT_CFLAGS) -O2 -U_FORTIFY_SOURCE -fPIC -r -nostdlib -o $@ $(filter %.c,$^)

$(BUILD)/obj/kernels/runtime/library/properties.o: PROJECT_CFLAGS += -Ikernels/runtime/include
