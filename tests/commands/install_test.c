// Installing, the manual page and the shell completions.
#include "tests/support/compilers.h"
#include "tests/support/tmux.h"

static void install(const char *stage, const char *prefix) {
    g_auto(Run) run = run_shell(
        "sh assets/packaging/install.sh install '%s' '%s' \"$FPLAB\" assets/manual/fplab.1.in '%s'",
        stage, prefix, scratch_write("outlines.json", "{}"));
    assert_string_equal(run.err, "");
    assert_int_equal(run.status, 0);
}

static void an_installed_tree_works_after_it_is_moved(void **state G_GNUC_UNUSED) {
    install(scratch_path("stage"), "/opt/my lab");
    g_auto(Run) run = run_shell("cd '%s' && mv 'stage/opt/my lab' moved && ln -s moved/bin/fplab . "
                                "&& ./fplab list && ./fplab softmax --kernel tree -n 40 --json",
                                scratch_path(""));
    assert_int_equal(run.status, 0);
    assert_contains(run.out, "first-kernel");
    assert_contains(run.out, "\"correct\": true");
    compilers_use(COMPILER_CLANG);
    g_auto(Run) doctor = run_shell("COLUMNS=400 '%s' doctor", scratch_path("fplab"));
    assert_contains(doctor.out, "compiled a test kernel");
    g_auto(Run) hello = run_shell("'%s' run '%s'", scratch_path("fplab"),
                                  scratch_write("seven.c", "int main() { return 7; }"));
    assert_int_equal(hello.status, 7);
}

// The edits keep each file's size.
static void an_edited_file_is_not_served_from_the_store(void **state G_GNUC_UNUSED) {
    install("", scratch_path("edited"));
    g_auto(Run) run = run_shell(
        "cd '%s' && share=share/fplab && test -n \"$(ls $share/stored)\" && "
        "sed -i.old 's/The bits of a float/The BITS of a float/' $share/lessons/bits/lesson.lua && "
        "sed -i.old 's/Not that one/Not THAT one/' $share/lua/fplab/options.lua && "
        "bin/fplab export bits --to text && echo 2 | bin/fplab --plain '%s'",
        scratch_path("edited"),
        scratch_write(
            "choice.lua",
            "local lab = require 'fplab' return lab.lesson { title = 'T', lab.step { "
            "title = 'S', text = '', ask = lab.ask.choice { { 'a', right = true }, { 'b' } } } }"));
    assert_contains(run.out, "The BITS of a float");
    assert_contains(run.out, "Not THAT one");
}

// Where its committed PTX is missing, a kernel is compiled. The ladder's must stay, since
// `fplab softmax` never compiles those.
static void the_course_holds_when_clang_compiles_its_kernels(void **state G_GNUC_UNUSED) {
    if (!g_getenv("FPLAB_THOROUGH"))
        skip();
    compilers_use(COMPILER_CLANG);
    install("", scratch_path("uncompiled"));
    g_auto(Run) run = run_shell("cd '%s' && find . -name '*.ptx' ! -name 'tensor_dot*' "
                                "! -path '*/ptx/softmax/*' -delete && bin/fplab check",
                                scratch_path("uncompiled"));
    if (run.status != 0)
        fail_msg("%s%s", run.out, run.err);
}

static void uninstalling_keeps_only_what_the_user_added(void **state G_GNUC_UNUSED) {
    const char *prefix = scratch_path("prefix");
    install("", prefix);
    g_auto(Run) run = run_shell("touch '%s/share/fplab/lessons/mine.lua' && "
                                "sh assets/packaging/install.sh uninstall '' '%s' && "
                                "cd '%s' && find . -type f",
                                prefix, prefix, prefix);
    assert_string_equal(run.out, "./share/fplab/lessons/mine.lua\n");
}

// macOS has a clang and an ncurses of its own, which must not count.
static void on_macos_the_missing_formulae_are_offered(G_GNUC_UNUSED void **state) {
    scratch_write("uname", "#!/bin/sh\necho Darwin\n");
    scratch_write("brew", "#!/bin/sh\ncd \"${0%/*}\"\n"
                          "if [ $1 = --prefix ]; then pwd; else shift; cd opt; mkdir \"$@\"; fi\n");
    g_autoptr(Tmux) tmux = tmux_start(
        100, 24,
        "(cd '%1$s' && chmod +x uname brew && mkdir -p opt/glib opt/gmp); PATH=\"%1$s:$PATH\" "
        "sh assets/packaging/need.sh build compiler && echo Installed; read line",
        scratch_path(""));
    tmux_wait_for(
        tmux, "brew install pkgconf jansson ncurses lua@5.4 md4c mpfr libunistring gettext llvm\n");
    tmux_keys(tmux, "y Enter");
    tmux_wait_for(tmux, "Installed");
}

static void the_manual_has_every_command_and_its_options(void **state G_GNUC_UNUSED) {
    g_auto(Run) run = RUN("_manual", "assets/manual/fplab.1.in");
    g_auto(GStrv) commands =
        g_strsplit("list play show calc sum softmax bench new check present export doctor", " ", 0);
    for (char **command = commands; *command; command++) {
        g_autofree char *heading = g_strconcat("\n.SS \\&fplab ", *command, NULL);
        assert_contains(run.out, heading);
    }
    assert_contains(run.out, ".TP\n.B\n\\&\\-f, \\-\\-format FORMAT\n");
    assert_lacks(run.out, "@");
}

static void completes(const char *shell) {
    static const char *const cases[][2] = {
        {"doc\tz", "doctor z"},
        {"first-k\t", "first-kernel"},
        {"export tensor-c\t", "export tensor-cores"},
        {"calc --satu\t", "calc --saturate"},
        {"show -f bf\t", "show -f bf16"},
        {"--lang en show --format=hi\t", "show --format=hif8"},
        {"bench --kernel on-c\t", "bench --kernel on-chip"},
        {"sum -r rt\t", "sum -r rtz"},
        {"softmax --schedule lo\t", "softmax --schedule lockstep"},
    };
    // Away from the tree, where file names would be offered too.
    g_autoptr(Tmux) tmux =
        tmux_start(80, 24, "export SOURCE=\"$PWD\"; cd; PATH=\"${FPLAB%%/*}:$PATH\" %s", shell);
    tmux_wait_for(tmux, "ready>");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *typed = g_strconcat("\025fplab ", cases[i][0], NULL);
        tmux_type(tmux, typed);
        tmux_wait_for(tmux, cases[i][1]);
    }
}

static void bash_completes_commands_lessons_options_and_values(void **state G_GNUC_UNUSED) {
    const char *start =
        scratch_write("bashrc", ". \"$SOURCE/assets/completions/fplab.bash\"; PS1='ready> '");
    g_autofree char *shell = g_strdup_printf("bash --rcfile '%s'", start);
    completes(shell);
}

static void zsh_completes_commands_lessons_options_and_values(void **state G_GNUC_UNUSED) {
    scratch_write(".zshrc", "cp $SOURCE/assets/completions/fplab.zsh $ZDOTDIR/_fplab\n"
                            "fpath+=($ZDOTDIR); autoload compinit; compinit -u -D\n"
                            "bindkey -e; PS1='ready> '\n");
    g_autofree char *shell = g_strdup_printf("ZDOTDIR='%s' zsh -d", scratch_path(""));
    completes(shell);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_installed_tree_works_after_it_is_moved),
        cmocka_unit_test(an_edited_file_is_not_served_from_the_store),
        cmocka_unit_test(the_course_holds_when_clang_compiles_its_kernels),
        cmocka_unit_test(uninstalling_keeps_only_what_the_user_added),
        cmocka_unit_test(on_macos_the_missing_formulae_are_offered),
        cmocka_unit_test(the_manual_has_every_command_and_its_options),
        cmocka_unit_test(bash_completes_commands_lessons_options_and_values),
        cmocka_unit_test(zsh_completes_commands_lessons_options_and_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
