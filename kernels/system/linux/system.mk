SYSTEM_PACKAGES := libdw libseccomp
# We use only the demangler of the C++ library. Loading all of it would add 0.5 ms to every start.
SYSTEM_LIBS := -lsupc++ -ldl
