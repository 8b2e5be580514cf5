#include "tui/term/terminal.h"

#include "kernels/base/language.h"
#include "tui/draw/cell.h"
#include "tui/draw/theme.h"
#include "tui/term/input.h"
#include "tui/term/signals.h"

// Unless it is asked, ncurses declares its wide characters only with some C libraries.
#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

#define COMMON_TERM "xterm-256color"
#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"
#define ASK_GROUND "\033]11;?\033\\"
#define MOUSE_ON "\033[?1000h\033[?1006h"
#define MOUSE_OFF "\033[?1000l\033[?1006l"

static struct {
    SCREEN *screen;
    volatile sig_atomic_t held; // false while suspended or lent
    bool modern;                // it has a mouse, and so will know bracketed paste
    bool coloured;
    Palette loaded;
    struct termios found;
    char farewell[256]; // undoes our modes, for when curses cannot be called
} terminal;

static const char *capability(const char *name) {
    const char *value = tigetstr(name);
    return value && (intptr_t)value != -1 ? value : "";
}

static void send_text(const char *text) {
    G_GNUC_UNUSED ssize_t written = write(STDOUT_FILENO, text, strlen(text));
}

// ssh passes on names such as xterm-kitty, which a server may not know. They all speak xterm.
static bool load_description(void) {
    int found;
    if (setupterm(NULL, STDOUT_FILENO, &found) == OK)
        return true;
    g_setenv("TERM", COMMON_TERM, true); // so that an editor finds its way too
    return setupterm(NULL, STDOUT_FILENO, &found) == OK;
}

static bool refuse(GError **error, const char *reason) {
    return fail(error, _("%s `fplab --plain` runs the lessons line by line."), reason);
}

bool terminal_usable(GError **error) {
    if (!isatty(STDIN_FILENO))
        return refuse(error, _("Standard input is not a terminal."));
    if (!isatty(STDOUT_FILENO))
        return refuse(error, _("Standard output is not a terminal."));
    if (!load_description())
        return refuse(error, _("This system has no terminfo description of your terminal."));
    bool addressable = *capability("cup");
    del_curterm(cur_term);
    return addressable || refuse(error, _("The terminal that TERM names cannot move the cursor."));
}

static void rescue(void) {
    if (!terminal.held)
        return;
    send_text(terminal.farewell);
    tcsetattr(STDIN_FILENO, TCSANOW, &terminal.found);
}

static void prepare_farewell(void) {
    g_strlcpy(terminal.farewell, terminal.modern ? PASTE_OFF MOUSE_OFF : "",
              sizeof terminal.farewell);
    const char *names[] = {"op", "sgr0", "cnorm", "rmkx", "rmcup"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (!strstr(capability(names[i]), "$<")) // delays, which only curses can carry out
            g_strlcat(terminal.farewell, capability(names[i]), sizeof terminal.farewell);
}

static void follow_size(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, true);
}

static void hold(void) {
    reset_prog_mode();
    terminal.held = true;
    if (terminal.modern)
        send_text(PASTE_ON MOUSE_ON);
    follow_size();
}

static void let_go(void) {
    if (terminal.modern)
        send_text(PASTE_OFF MOUSE_OFF);
    endwin();
    terminal.held = false;
}

static void set_modes(void) {
    cbreak();
    noecho();
    nonl();
    typeahead(-1);
    // A stray Ctrl-S would seem to freeze the program. So would Ctrl-O or Ctrl-Y on macOS.
    struct termios modes;
    tcgetattr(STDIN_FILENO, &modes);
    modes.c_iflag &= ~(tcflag_t)IXON;
    modes.c_lflag &= ~(tcflag_t)IEXTEN;
    tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    def_prog_mode();
}

bool terminal_open(GError **error) {
    if (!terminal_usable(error) || !theme_check_environment(error))
        return false;
    tcgetattr(STDIN_FILENO, &terminal.found);
    signals_catch(rescue);
    // LINES and COLUMNS go stale at the first resize.
    use_env(false);
    use_tioctl(true);
    terminal.screen = newterm(NULL, stdout, stdin);
    if (!terminal.screen) {
        signals_release();
        return fail(error, _("The terminal cannot be started."));
    }
    // Until it has once resumed from endwin, ncurses writes at every cursor move, and frames tear.
    endwin();
    refresh();
    terminal.modern = *capability("kmous");
    terminal.coloured = theme_colour_wanted() && has_colors() && start_color() == OK &&
                        use_default_colors() == OK && COLOR_PAIRS > STYLE_ROLE_COUNT;
    prepare_farewell();
    set_modes();
    input_start();
    hold();
    // Nothing waits for the answer, which input.c takes when it comes. Linux's console has none.
    if (terminal.modern && terminal.coloured && !g_str_has_prefix(termname(), "linux"))
        send_text(ASK_GROUND);
    return true;
}

void terminal_close(void) {
    let_go();
    delscreen(terminal.screen);
    memset(&terminal, 0, sizeof terminal);
    signals_release();
}

// Direct-colour terminals count millions, and read a number above 7 as red, green and blue.
static const Palette *palette(void) {
    return COLORS == 256 ? &theme_current()->full : &theme_current()->basic;
}

static bool colours_stale(void) {
    return terminal.coloured && memcmp(&terminal.loaded, palette(), sizeof(Palette)) != 0;
}

static void load_colours(void) {
    if (!colours_stale())
        return;
    terminal.loaded = *palette();
    for (int role = 0; role < STYLE_ROLE_COUNT; role++)
        init_pair((short)(role + 1), (short)palette()->roles[role], (short)palette()->ground);
    clearok(curscr, true);
}

static cchar_t convert(const Cell *cell) {
    wchar_t characters[GLYPH_CHARACTERS + 1] = {0};
    for (int i = 0; i < GLYPH_CHARACTERS; i++)
        characters[i] = (wchar_t)cell->glyph.characters[i];
    int role = cell->style & STYLE_ROLE_MASK;
    bool faint = (role == STYLE_DIM || role == STYLE_RULE) && !(terminal.coloured && COLORS == 256);
    attr_t attributes = (faint ? A_DIM : 0) | (cell->style & STYLE_BOLD ? A_BOLD : 0) |
                        (cell->style & STYLE_ITALIC ? A_ITALIC : 0) |
                        (cell->style & STYLE_UNDERLINE ? A_UNDERLINE : 0) |
                        (cell->style & STYLE_REVERSE ? A_REVERSE : 0);
    cchar_t converted;
    setcchar(&converted, characters, attributes, (short)(terminal.coloured ? role + 1 : 0), NULL);
    return converted;
}

Grid *terminal_new_frame(void) {
    return grid_new(COLS, LINES);
}

void terminal_show(const Grid *frame) {
    load_colours();
    g_autofree cchar_t *row = g_new0(cchar_t, grid_width(frame) + 1);
    for (int y = 0; y < grid_height(frame); y++) {
        int count = 0;
        const Cell *last = NULL;
        for (int x = 0; x < grid_width(frame); x++) {
            const Cell *cell = grid_cell(frame, x, y);
            if (cell->glyph.width == 0)
                continue;
            row[count] = last && cell_equal(cell, last) ? row[count - 1] : convert(cell);
            last = cell;
            count++;
        }
        mvadd_wchnstr(y, 0, row, count);
    }
    int x, y;
    bool placed = grid_cursor(frame, &x, &y);
    if (!placed)
        curs_set(0);
    move(placed ? y : LINES - 1, placed ? x : 0);
    refresh();
    if (placed)
        curs_set(1);
}

// True when the screen must be drawn afresh.
static bool obey_signals(void) {
    signals_drain();
    bool suspended = signals_take(SIGTSTP);
    if (suspended) {
        let_go();
        signals_suspend();
    }
    bool continued = signals_take(SIGCONT), resized = signals_take(SIGWINCH);
    if (suspended || continued)
        hold();
    else if (resized)
        follow_size();
    return suspended || continued || resized;
}

static int milliseconds_until(int64_t deadline) {
    return (int)MAX((deadline - g_get_monotonic_time() + 999) / 1000, 0);
}

TerminalEvent terminal_wait(int fd, int timeout_ms, Key *key) {
    int64_t deadline = g_get_monotonic_time() + (int64_t)timeout_ms * 1000;
    // On macOS, poll cannot watch every terminal, and GLib's version uses select.
    GPollFD watched[] = {{STDIN_FILENO, G_IO_IN, 0}, {fd, G_IO_IN, 0}, {signals_fd(), G_IO_IN, 0}};
    for (;;) {
        bool redraw = obey_signals();
        if (signals_ending())
            return TERMINAL_CLOSED;
        if (redraw)
            return TERMINAL_REDRAW;
        // Curses may hold bytes that poll cannot see, so it is asked first.
        errno = 0;
        if (input_read(key)) {
            if (key->code != KEYS_CONTROL('l'))
                return TERMINAL_KEY;
            follow_size();
            return TERMINAL_REDRAW;
        }
        bool gone = errno == EIO || !isatty(STDIN_FILENO);
        if (gone || watched[0].revents & (G_IO_HUP | G_IO_ERR | G_IO_NVAL))
            return TERMINAL_CLOSED;
        if (colours_stale())
            return TERMINAL_REDRAW;
        int ready = g_poll(watched, 3, timeout_ms < 0 ? -1 : milliseconds_until(deadline));
        if (ready == 0 || (ready > 0 && watched[1].revents && !watched[0].revents))
            return TERMINAL_WAKE;
    }
}

bool terminal_lend(const char *const *argv) {
    if (!terminal.screen)
        return false;
    let_go();
    signals_lend(true);
    int status;
    bool ran =
        g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_CHILD_INHERITS_STDIN,
                     NULL, NULL, NULL, NULL, &status, NULL);
    signals_lend(false);
    hold();
    return ran && g_spawn_check_wait_status(status, NULL);
}
