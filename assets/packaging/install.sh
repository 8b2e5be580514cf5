#!/bin/sh
# install.sh install DESTDIR PREFIX PROGRAM MANUAL OUTLINES, or uninstall DESTDIR PREFIX.
# A manifest lists what was installed, so that files which someone has added are never removed.
set -eu
umask 022

action=$1 prefix=$3
case $prefix in \~/*) prefix=$HOME/${prefix#??} ;; esac # not every shell expands PREFIX=~/.local
root=$2$prefix
manifest=$root/share/fplab/manifest

uninstall() {
  tr '\n' '\0' <"$manifest" | (cd "$root" && xargs -0 rm -f --)
  rm "$manifest"
  for folder in "$root/share/fplab" "$root/share/doc/fplab"; do
    [ ! -d "$folder" ] || find "$folder" -type d -empty -delete
  done
}

# put MODE SOURCE TARGET
put() {
  mkdir -p "$root/${3%/*}"
  echo "$3" >>"$manifest"
  install -m "$1" "$2" "$root/$3"
}

# put_under TARGET [FROM] installs the files that standard input lists.
# They keep their paths, because the program looks for them as it does in the source tree.
put_under() {
  files=$(cat)
  mkdir -p "$root/$1"
  echo "$files" | sed "s|^|$1/|" >>"$manifest"
  echo "$files" | (cd "${2:-.}" && tar -chf - -T -) | tar -xmf - --no-same-owner -C "$root/$1"
  echo "$files" | tr '\n' '\0' | (cd "$root/$1" && xargs -0 chmod 644)
}

if [ "$action" = uninstall ]; then
  [ -f "$manifest" ] || { echo "fplab is not installed under $root" >&2 && exit 1; }
  uninstall
  exit
fi

[ ! -f "$manifest" ] || uninstall
mkdir -p "$root/share/fplab"
put 755 "$4" bin/fplab
put 644 "$6" share/fplab/outlines.json
built=$(cd "${4%/*}" && find passages.json runtime.o runtime-heap.o stored -type f)
echo "$built" | sort | put_under share/fplab "${4%/*}"
put 644 "$5" share/man/man1/fplab.1
put 644 assets/completions/fplab.bash share/bash-completion/completions/fplab
put 644 assets/completions/fplab.zsh share/zsh/site-functions/_fplab
{
  find lessons assets -type f | grep -vE '^assets/(completions|manual|packaging|pictures)/'
  find lua -name '*.lua'
  find kernels/runtime/include -name '*.h'
  echo kernels/runtime/library/properties.c
  find kernels/cuda -name '*.cu' -o -name '*.cuh' -o -name '*.h'
} | sort | put_under share/fplab
find ./*.md docs assets/pictures -type f | sed 's|^\./||' | sort | put_under share/doc/fplab
