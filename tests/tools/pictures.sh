#!/bin/sh
# pictures.sh PROGRAM FOLDER: photographs and films the program in an xterm, for the manual.
# It needs an X display; `make pictures` supplies one.
set -eu
program=$1 folder=$2

work=$(mktemp -d)
trap 'terminal kill-server 2>/dev/null || true; rm -rf "$work"' EXIT
export LANG=C.UTF-8 FPLAB_DEVICE=sim FPLAB_THEME=dark XDG_STATE_HOME="$work/state"
unset LANGUAGE LC_MESSAGES LC_ALL LC_CTYPE NO_COLOR
mkdir -p "$folder"

terminal() {
  tmux -u -S "$work/socket" -f /dev/null "$@"
}

shows() {
  terminal capture-pane -p | grep -qF -- "$1"
}

# Waits until the screen has stopped changing, since bits slide and kernels take a moment.
settle() {
  before='' now=$(terminal capture-pane -ep)
  while [ "$before" != "$now" ] || shows Running; do
    sleep 0.4
    before=$now now=$(terminal capture-pane -ep)
  done
}

press() {
  for key; do
    terminal send-keys -- "$key"
    settle
  done
}

# press_until KEY TEXT: a lesson that has changed fails here, and does not give a wrong picture.
press_until() {
  for _ in $(seq 30); do
    if shows "$2"; then return; fi
    press "$1"
  done
  echo "pictures.sh: \"$2\" never appeared" >&2
  exit 1
}

# open_lesson NAME ROWS: as a student who has done nothing yet.
open_lesson() {
  rm -rf "$XDG_STATE_HOME"
  terminal set -g status off \; set -g default-terminal tmux-256color \; \
    new-session -d -x 80 -y "$2" "$program" "$1"
  xterm -T fplab-pictures -geometry "80x$2" -u8 -tn xterm-256color -fa 'DejaVu Sans Mono' -fs 12 \
    -b 14 -bg '#1c1c1c' -fg '#e4e4e4' -e tmux -u -S "$work/socket" attach 2>/dev/null &
  xterm=$!
  until terminal list-clients | grep -q .; do
    kill -0 "$xterm"
    sleep 0.1
  done
  settle
}

close_lesson() {
  terminal send-keys Escape q
  wait "$xterm"
}

# photograph NAME: takes the picture, and quits.
photograph() {
  import -window fplab-pictures -strip -colors 255 "PNG8:$folder/$1.png"
  close_lesson
}

# film HUNDREDTHS KEY...: presses each key, and adds a frame that lasts that long.
film() {
  delay=$1
  shift
  for stroke; do
    press "$stroke"
    import -window fplab-pictures miff:- | convert - -set delay "$delay" miff:- >>"$work/film.miff"
  done
}

# go_to PLACE TITLE: jumps to a step, such as 6.8, and makes sure that it is the right one.
go_to() {
  press Escape / "$1" Enter
  press_until '>' "$2"
}

# Ctrl-L only redraws, so it films the screen as it is.
open_lesson tour 24
film 170 C-l 3
go_to 1.5 'Flip some bits'
press Tab
film 60 Tab Enter
press Right Right
film 20 Right Right
film 50 Enter Right
film 150 Enter
go_to 6.8 'The whole adder'
film 100 Right Right Right Right
go_to 19.5 'Out of step'
film 70 C-l Down
film 250 Down
close_lesson
convert "$work/film.miff" +repage +dither -colors 64 +remap -layers Optimize -loop 0 -strip \
  "$folder/course.gif"

open_lesson tour 46
press 3 Right m
photograph contents

open_lesson warp-pitfall 32
go_to 19.5 'Out of step'
press x
photograph lanes

open_lesson memory-limit 32
press_until '>' 'length, recorded on'
photograph sweep
