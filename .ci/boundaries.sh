#!/bin/sh
# Checks the boundaries between the parts of the tree that docs/architecture.md describes.
set -u
status=0

# forbid REASON PATTERN ALLOWED FOLDER...: no C file matches, but for paths that begin with ALLOWED.
forbid() {
  reason=$1 pattern=$2 allowed=$3
  shift 3
  if grep -rnE --include='*.[ch]' "$pattern" "$@" | grep -v "^$allowed"; then
    echo "^ $reason"
    status=1
  fi
}

include='^ *# *include *[<"]'
forbid "kernels/ calls neither lua/ nor tui/" "$include(lua|tui)/" - kernels
forbid "lua/ does not call tui/" "${include}tui/" - lua
forbid "the program does not use its tests" "${include}tests/" - kernels lua tui
forbid "includes start from the root" "$include\.\./" - kernels lua tui
forbid "only lua/ includes Lua" "$include(lua[0-9.]*/)?(lua|lauxlib|lualib)\.h" - kernels tui
forbid "only tui/term/ includes curses" "$include(ncursesw/)?(n?curses|term)\.h" \
  tui/term/ kernels lua tui
forbid "what only some systems have belongs in kernels/system" \
  "$include(linux/|mach|seccomp|link\.h|sys/(prctl|e?poll|inotify|[a-z]+fd|syscall|sysinfo|event))|\
\"/proc/|\"C\.UTF-8|__linux__|__APPLE__|__GLIBC__|ru_maxrss|st_[acm]tim(espec)?\b" \
  'kernels/\(system/\|runtime/include/fplab/pages.h\)' kernels lua tui
forbid "a long double is only a double on Apple's processors" '^[^"/]*long double' - kernels lua tui
forbid "error_reason and error_signal_name give these in the reader's language" \
  "str(error|signal)\(" kernels/base/error.c kernels lua tui

for entry in *; do
  case $entry in
  Makefile | README*.md | CHANGELOG.md | assets | build | docs | kernels | lessons | lua | tests | tui) ;;
  *) echo "$entry does not belong at the top level" && status=1 ;;
  esac
done
exit $status
