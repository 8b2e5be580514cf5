#include "tui/commands/command_line.h"

#include <string.h>

static const Option *option_at(const CommandLine *line, guint index) {
    return &g_array_index(line->options, Option, index);
}

static const Option *find_letter(const CommandLine *line, char letter) {
    for (guint i = 0; i < line->options->len; i++)
        if (option_at(line, i)->letter == letter)
            return option_at(line, i);
    return NULL;
}

// `typed` follows the two dashes, and may go on with "=VALUE".
static bool abbreviates(const char *typed, const Option *option) {
    size_t length = strcspn(typed, "=");
    return length && g_ascii_strncasecmp(typed, option->name, length) == 0;
}

// A whole name is better than an abbreviation, and an option that yields comes last.
static int closeness(const char *typed, const Option *option) {
    if (!abbreviates(typed, option))
        return 0;
    if (!option->name[1])
        return *typed == *option->name ? 3 : 0;
    return !option->name[strcspn(typed, "=")] ? 3 : option->yields ? 1 : 2;
}

static Piece find_name(const CommandLine *line, const char *word) {
    Piece piece = {PIECE_UNKNOWN, .text = word};
    int best = 0;
    for (guint i = 0; i < line->options->len; i++) {
        int fit = closeness(word + 2, option_at(line, i));
        if (fit > best)
            piece = (Piece){PIECE_OPTION, .option = option_at(line, i)};
        else if (fit && fit == best)
            piece = (Piece){PIECE_AMBIGUOUS, .text = word};
        best = MAX(best, fit);
    }
    if (piece.option && strchr(word, '='))
        piece.text = strchr(word, '=') + 1;
    return piece;
}

// Switches may share one dash, and the last letter may have its value joined to it.
static bool spells_letters(const CommandLine *line, const char *letters) {
    const Option *option = find_letter(line, *letters);
    return option &&
           (option_takes_value(option) || !letters[1] || spells_letters(line, letters + 1));
}

static void add_piece(CommandLine *line, int word, Piece piece) {
    piece.word = word;
    g_array_append_val(line->pieces, piece);
}

static void add_letters(CommandLine *line, int word, const char *letters) {
    const Option *option = find_letter(line, *letters);
    const char *rest = letters[1] ? letters + 1 : NULL;
    bool valued = option_takes_value(option);
    add_piece(line, word, (Piece){PIECE_OPTION, .option = option, .text = valued ? rest : NULL});
    if (rest && !valued)
        add_letters(line, word, rest);
}

static void add_word(CommandLine *line, ArgumentTest *is_argument, const char *const *words,
                     int index) {
    const char *word = words[index];
    bool dashed = word[0] == '-' && word[1], named = dashed && word[1] == '-';
    Piece piece = named ? find_name(line, word) : (Piece){PIECE_UNKNOWN, .text = word};
    bool known = named ? piece.kind != PIECE_UNKNOWN : dashed && spells_letters(line, word + 1);
    if (!dashed || (is_argument && is_argument(word, known, words)))
        add_piece(line, index, (Piece){PIECE_ARGUMENT, .text = word});
    else if (known && !named)
        add_letters(line, index, word + 1);
    else
        add_piece(line, index, piece);
}

CommandLine *command_line_new(const OptionGroup *own, const OptionGroup *common,
                              ArgumentTest *is_argument, const char *const *words) {
    CommandLine *line = g_new(CommandLine, 1);
    *line = (CommandLine){.options = g_array_new(false, false, sizeof(Option)),
                          .pieces = g_array_new(false, false, sizeof(Piece)),
                          .settings = g_malloc0(own ? own->size + 1 : 1)};
    if (own)
        options_flatten(own, line->options);
    options_flatten(common, line->options);
    int i = 0;
    for (; words[i] && !g_str_equal(words[i], "--"); i++) {
        add_word(line, is_argument, words, i);
        Piece *last = &g_array_index(line->pieces, Piece, line->pieces->len - 1);
        if (last->option && option_takes_value(last->option) && !last->text && words[i + 1])
            last->text = words[++i];
    }
    while (words[i] && words[++i])
        add_piece(line, i, (Piece){PIECE_PASSED_ON, .text = words[i]});
    return line;
}

static void *member_of(const CommandLine *line, const Option *option) {
    return (char *)line->settings + option->offset;
}

void command_line_free(CommandLine *line) {
    for (guint i = 0; i < line->options->len; i++)
        if (option_at(line, i)->read == option_read_repeated)
            g_strfreev(*(GStrv *)member_of(line, option_at(line, i)));
    g_array_unref(line->options);
    g_array_unref(line->pieces);
    g_free(line->settings);
    g_free(line->arguments.words);
    g_free(line);
}

const Piece *command_line_find(const CommandLine *line, const char *name) {
    for (guint i = line->pieces->len; i-- > 0;) {
        const Piece *piece = &g_array_index(line->pieces, Piece, i);
        if (piece->option && g_str_equal(piece->option->name, name))
            return piece;
    }
    return NULL;
}

static bool refuse_abbreviation(const CommandLine *line, const char *word, GError **error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < line->options->len; i++)
        if (abbreviates(word + 2, option_at(line, i)))
            g_string_append_printf(list_next(names), "--%s", option_at(line, i)->name);
    return fail(error, _("%s is short for more than one option: %s"), word, names->str);
}

static bool read_option(CommandLine *line, const Piece *piece, GError **error) {
    const Option *option = piece->option;
    g_autofree char *name = option_spelling(option);
    if (option_takes_value(option) && !piece->text)
        return fail(error, _("%s needs a value"), name);
    if (!option_takes_value(option) && piece->text)
        return fail(error, _("%s takes no value"), name);
    return !option->read || option->read(option, piece->text, member_of(line, option), error);
}

static bool read_piece(CommandLine *line, const Piece *piece, GError **error) {
    switch (piece->kind) {
    case PIECE_OPTION:
        return read_option(line, piece, error);
    case PIECE_UNKNOWN:
        return fail(error, _("unknown option %.60s; --help lists the options"), piece->text);
    case PIECE_AMBIGUOUS:
        return refuse_abbreviation(line, piece->text, error);
    default:
        line->arguments.words[line->arguments.count++] = piece->text;
        line->arguments.before_dashes += piece->kind == PIECE_ARGUMENT;
        return true;
    }
}

bool command_line_read(CommandLine *line, GError **error) {
    line->arguments.words = g_new0(const char *, line->pieces->len + 1);
    for (guint i = 0; i < line->options->len; i++) {
        Piece preset = {.option = option_at(line, i), .text = option_at(line, i)->preset};
        if (preset.text && !read_option(line, &preset, error))
            return false;
    }
    for (guint i = 0; i < line->pieces->len; i++)
        if (!read_piece(line, &g_array_index(line->pieces, Piece, i), error))
            return false;
    return true;
}
