#!/bin/sh
# need.sh GROUP...: installs what those groups lack. Root installs directly; anyone else is shown
# the command and asked. Without apt or Homebrew, it names the packages and stops.
set -eu

has_nvcc() { command -v nvcc || test -x /usr/local/cuda/bin/nvcc; } >/dev/null

# As kernels/compile/compiler.c finds it.
find_clang() {
  for version in '' $(seq 40 -1 14); do command -v "clang${version:+-$version}" && return; done
}

# clang takes the C++ library of the newest gcc, whose headers Ubuntu often has not installed.
cpp_headers() {
  gcc=$("$(find_clang)" -v 2>&1 | sed -n 's|^Selected GCC installation: .*/||p')
  if [ -n "$gcc" ]; then echo "libstdc++-$gcc-dev"; else echo g++; fi
}

# Group, how to look for it, what to look for, and its package on Debian, Fedora, Arch and Homebrew.
# A - there means that macOS has it already, or does without it.
requirements() {
  cat <<END
build    program  pkg-config     pkg-config         pkgconf-pkg-config pkgconf       pkgconf
build    library  glib-2.0       libglib2.0-dev     glib2-devel        glib2         glib
build    library  jansson        libjansson-dev     jansson-devel      jansson       jansson
build    library  ncursesw       libncurses-dev     ncurses-devel      ncurses       ncurses
build    lua      -              liblua5.4-dev      lua-devel          lua54         lua@5.4
build    library  md4c           libmd4c-dev        md4c-devel         md4c          md4c
build    library  mpfr           libmpfr-dev        mpfr-devel         mpfr          mpfr
build    library  gmp            libgmp-dev         gmp-devel          gmp           gmp
build    library  zlib           zlib1g-dev         zlib-devel         zlib          -
build    library  libdw          libdw-dev          elfutils-devel     libelf        -
build    library  libseccomp     libseccomp-dev     libseccomp-devel   libseccomp    -
build    header   unilbrk.h      libunistring-dev   libunistring-devel libunistring  libunistring
build    header   gettext-po.h   libgettextpo-dev   gettext-devel      gettext       gettext
build    program  g++            g++                gcc-c++            gcc           -
build    archive  libsupc++.a    g++                libstdc++-static   gcc           -
compiler cuda     -              clang              clang              clang         llvm
cuda-c++ cuda-c++ cstdlib        $(cpp_headers)     libstdc++-devel    gcc           -
test     library  cmocka         libcmocka-dev      libcmocka-devel    cmocka        cmocka
test     program  tmux           tmux               tmux               tmux          tmux
test     file     /usr/share/i18n/locales/de_DE locales            glibc-locale-source glibc         -
test     program  zsh            zsh                zsh                zsh           -
test     program  xgettext       gettext            gettext            gettext       gettext
gettext  program  xgettext       gettext            gettext            gettext       gettext
format   program  clang-format   clang-format       clang-tools-extra  clang         clang-format
format   program  python3        python3            python3            python        -
lint     program  clang-tidy     clang-tidy         clang-tools-extra  clang         llvm
lint     program  luacheck       lua-check          luacheck           luacheck      luacheck
lint     program  shellcheck     shellcheck         ShellCheck         shellcheck    shellcheck
lint     program  flake8         flake8             python3-flake8     flake8        flake8
package  program  dpkg-shlibdeps dpkg-dev           dpkg-dev           dpkg          -
pictures program  xvfb-run       xvfb               xorg-x11-server-Xvfb xorg-server-xvfb -
pictures program  xauth          xauth              xorg-x11-xauth     xorg-xauth    -
pictures program  xterm          xterm              xterm              xterm         -
pictures program  import         imagemagick        ImageMagick        imagemagick   -
pictures font     DejaVuSansMono fonts-dejavu-core  dejavu-fonts-all   ttf-dejavu    -
ci       program  ld.lld         lld                lld                lld           -
sanitize program  clang          clang              clang              clang         -
sanitize fuzzer   -              libclang-rt-dev    compiler-rt        compiler-rt   -
macos    program  clang          clang              clang              clang         -
macos    module   pip            python3-pip        python3-pip        python-pip    -
arm64    program  debootstrap    debootstrap        debootstrap        debootstrap   -
arm64    program  cpio           cpio               cpio               cpio          -
arm64    program  qemu-system-aarch64 qemu-system-arm qemu-system-aarch64 qemu-system-aarch64 -
arm64    program  qemu-aarch64-static qemu-user-static   qemu-user-static   qemu-user-static -
arm64    program  aarch64-linux-gnu-g++ g++-aarch64-linux-gnu gcc-c++-aarch64-linux-gnu aarch64-linux-gnu-gcc -
END
}

is_present() {
  case $1 in
  program) command -v "$2" ;;
  module) python3 -c "import $2" ;;
  file) test -e "$2" ;;
  library) pkg-config --exists "$2" ;;
  archive) test -e "$(${CC:-cc} -print-file-name="$2")" ;;
  header) echo "#include <$2>" | ${CC:-cc} -E - ;;
  lua) pkg-config --exists lua5.4 || pkg-config --exists lua54 || pkg-config --exists lua-5.4 ||
    pkg-config --exists 'lua >= 5.4' 'lua < 5.5' ;;
  cuda) has_nvcc || find_clang ;;
  cuda-c++) has_nvcc || echo "#include <$2>" | "$(find_clang)" -x c++ -E - ;;
  font) find /usr/share/fonts -name "$2.ttf" | grep . ;;
  fuzzer) ls "$(clang -print-runtime-dir)"/libclang_rt.fuzzer* ;;
  esac >/dev/null 2>&1
}

# Homebrew itself is asked, since macOS has a clang and an ncurses of its own that will not do.
is_brewed() {
  [ "$1" = - ] || { [ -n "$homebrew" ] && [ -d "$homebrew/opt/$1" ]; }
}

find_missing() {
  debian='' fedora='' arch='' formulae=''
  while read -r group kind name on_debian on_fedora on_arch formula; do
    case " $* " in *" $group "*) ;; *) continue ;; esac
    if $is_mac; then is_brewed "$formula"; else is_present "$kind" "$name"; fi </dev/null && continue
    debian="$debian $on_debian" fedora="$fedora $on_fedora" arch="$arch $on_arch"
    formulae="$formulae $formula"
  done <<END
$(requirements)
END
}

give_up() {
  if $is_mac; then cat <<END; else cat <<END; fi >&2
fplab needs some packages from Homebrew (https://brew.sh). Install them, then run make again:
  brew install$formulae
END
fplab needs some packages. Install them as root, then run make again:
  Debian, Ubuntu  apt-get install$debian
  Fedora          dnf install$fedora
  Arch            pacman -S$arch
END
  exit 1
}

# offer COMMAND: runs it if the user agrees.
offer() {
  (true </dev/tty) 2>/dev/null || give_up
  printf 'fplab needs some packages:\n  %s\nRun that now? [y/N] ' "$1" >/dev/tty
  read -r answer </dev/tty || give_up
  case $answer in [yY]*) sh -c "$1" || give_up ;; *) give_up ;; esac
}

install_with_apt() {
  command -v apt-get >/dev/null || give_up
  # A parallel make may ask twice at once, and apt serves only one.
  exec 9<"$0"
  flock 9
  find_missing "$@"
  [ -n "$debian" ] || exit 0

  # One unreachable source fails the update, yet the packages may still be there to install.
  install="apt-get update -qq; apt-get install -y -qq --no-install-recommends$debian"
  if [ "$(id -u)" = 0 ]; then
    echo "Installing$debian"
    DEBIAN_FRONTEND=noninteractive sh -c "$install" </dev/null >/dev/null || give_up
  else
    command -v sudo >/dev/null || give_up
    offer "sudo sh -c '$install'"
  fi
}

is_mac=false homebrew=''
if [ "$(uname)" = Darwin ]; then
  is_mac=true homebrew=$(brew --prefix 2>/dev/null || true)
fi

find_missing "$@"
[ -n "$debian" ] || exit 0
if ! $is_mac; then
  install_with_apt "$@"
elif [ -n "$homebrew" ]; then
  offer "brew install$formulae"
fi
find_missing "$@"
[ -z "$debian" ] || give_up
