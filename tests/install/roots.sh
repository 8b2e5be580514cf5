# shellcheck shell=bash
# Debian roots to try fplab in, for the scripts beside this one. They need root, git, tmux and
# debootstrap. The roots are kept for the next run, in FPLAB_ROOTS or else /var/tmp/fplab-roots.
set -euo pipefail
# shellcheck disable=SC2034 # for the scripts that read this one
source=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
folder=$(realpath -m "${FPLAB_ROOTS:-/var/tmp/fplab-roots}")
mkdir -p "$folder"
socket=$folder/tmux-$$
trap 'tmux -S "$socket" kill-server 2>/dev/null || true' EXIT

# use_root NAME SUITE [OPTION...]: makes that the current root, and gives debootstrap the options if
# it is not there yet.
use_root() {
  root=$folder/$1
  if [ ! -d "$root" ]; then
    rm -rf --one-file-system "$root.partial"
    debootstrap --variant=minbase "${@:3}" "$2" "$root.partial" >"$root.log"
    mv "$root.partial" "$root"
  fi
  install -D -m 644 -t "$root/etc" /etc/hosts /etc/resolv.conf
}

# new_root NAME SUITE [PACKAGES]: makes a copy of a minimal system the current root.
new_root() {
  echo "== $1, on Debian $2"
  use_root "$2${3:+-compiler}" "$2" ${3:+--include="$3"}
  rm -rf --one-file-system "$folder/try-$1"
  cp -a "$root" "$folder/try-$1"
  root=$folder/try-$1
}

# Sets `entry` to the words that run a shell command in the current root as user $1. The mounts
# are in a namespace of their own, and go when the command ends.
enter_as() {
  # shellcheck disable=SC2016 # the inner shell expands these
  entry=(unshare --mount sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
    exec chroot --userspec="$1" "$0" env -i HOME=/tmp/"$1" TERM=xterm-256color LANG=C.UTF-8 \
      PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin sh -ec "$2"' "$root" "$1")
}

run() {
  enter_as "$1"
  "${entry[@]}" "$2"
}

# opens USER COMMAND: in a real terminal, the command reaches a screen of the course.
opens() {
  enter_as "$1"
  tmux -u -S "$socket" -f /dev/null new-session -d -x 80 -y 24 "${entry[@]}" "$2"
  until tmux -S "$socket" capture-pane -p | grep -q 'q quit'; do
    tmux -S "$socket" has-session || { echo "\`$2\` ended without opening the course" && exit 1; }
    sleep 0.5
  done
  tmux -S "$socket" send-keys q
  while tmux -S "$socket" has-session 2>/dev/null; do sleep 0.2; done
  echo "\`$2\` opens the course"
}

# works USER PROGRAM: the course and a softmax run, away from any checkout.
works() {
  opens "$1" "$2"
  run "$1" "$2 check >/tmp/check.log || { cat /tmp/check.log; exit 1; }; tail -n 1 /tmp/check.log
    $2 softmax -n 1000"
}
