#include "kernels/base/child.h"

#include "kernels/base/keeper.h"
#include "kernels/base/language.h"
#include "kernels/base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct Channel {
    int fd;
    GString *received;
    size_t searched; // bytes of `received` known to hold no line end
};

static Channel *channel_new(int fd) {
    Channel *channel = g_new0(Channel, 1);
    channel->fd = fd;
    channel->received = g_string_new(NULL);
    return channel;
}

static void channel_free(Channel *channel) {
    close(channel->fd);
    g_string_free(channel->received, TRUE);
    g_free(channel);
}

int channel_fd(const Channel *channel) {
    return channel->fd;
}

bool channel_send(Channel *channel, const json_t *message) {
    g_autoptr(GString) line = data_line(message);
    for (size_t done = 0; done < line->len;) {
        ssize_t sent = send(channel->fd, line->str + done, line->len - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += MAX(sent, 0);
    }
    return true;
}

static ChannelStatus take_message(Channel *channel, json_t **message) {
    GString *received = channel->received;
    char *end = memchr(received->str + channel->searched, '\n', received->len - channel->searched);
    channel->searched = end ? 0 : received->len;
    if (!end)
        return received->len > CHANNEL_MESSAGE_LIMIT ? CHANNEL_CLOSED : CHANNEL_WAITING;
    *message = json_loadb(received->str, end - received->str, 0, NULL);
    g_string_erase(received, 0, end + 1 - received->str);
    return *message ? CHANNEL_MESSAGE : CHANNEL_CLOSED;
}

ChannelStatus channel_receive(Channel *channel, int timeout_ms, json_t **message) {
    gint64 deadline = g_get_monotonic_time() / 1000 + timeout_ms;
    ChannelStatus status;
    while ((status = take_message(channel, message)) == CHANNEL_WAITING) {
        int left = (int)MAX(deadline - g_get_monotonic_time() / 1000, 0);
        struct pollfd readable = {.fd = channel->fd, .events = POLLIN};
        int ready = poll(&readable, 1, timeout_ms < 0 ? -1 : left);
        if (ready == 0)
            break;
        char bytes[1 << 16];
        ssize_t count = ready > 0 ? read(channel->fd, bytes, sizeof bytes) : -1;
        if (count == 0 || (count < 0 && errno != EINTR))
            return CHANNEL_CLOSED;
        g_string_append_len(channel->received, bytes, MAX(count, 0));
    }
    return status;
}

// The parent's handlers would restore a terminal that the child does not own.
static void leave_terminal(void) {
    setpgid(0, 0);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    int null = open("/dev/null", O_RDWR);
    dup2(null, STDIN_FILENO);
    dup2(null, STDOUT_FILENO);
    if (isatty(STDERR_FILENO))
        dup2(null, STDERR_FILENO);
}

static Child *kept_children;

static int end_and_reap(const Child *child) {
    if (child->kept)
        close(child->lifeline);
    else
        kill(-child->pid, SIGKILL);
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

static void tidy_and_die(int number) {
    for (; kept_children; kept_children = kept_children->next_kept)
        end_and_reap(kept_children);
    (void)raise(number);
}

// A keeper tidies up in any case. Waiting for it means that all is gone once fplab is.
static void wait_for_keepers_when_signalled(void) {
    static const int endings[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        struct sigaction action;
        sigaction(endings[i], NULL, &action);
        if (action.sa_handler != SIG_DFL)
            continue;
        action = (struct sigaction){.sa_handler = tidy_and_die, .sa_flags = SA_RESETHAND};
        sigaction(endings[i], &action, NULL);
    }
}

G_NORETURN static void become_child(void (*serve)(Channel *parent), int socket, int lifeline) {
    system_after_fork();
    leave_terminal();
    system_close_all_but(socket, lifeline);
    if (lifeline >= 0)
        keeper_fork(lifeline, socket);
    system_die_with_parent();
    serve(channel_new(socket));
    _exit(0);
}

// If standard input has been closed, a new descriptor takes its number, and the child would put
// /dev/null there.
static bool move_above_standard(int ends[2]) {
    for (int i = 0; i < 2; i++) {
        int low = ends[i];
        ends[i] = fcntl(low, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        close(low);
    }
    return ends[0] >= 0 && ends[1] >= 0;
}

bool child_start(Child *child, void (*serve)(Channel *parent), GError **error) {
    enum { THEIRS, OURS };
    int ends[2] = {-1, -1}, lifeline[2] = {-1, -1};
    bool connected = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && move_above_standard(ends) &&
                     (!child->kept || (pipe(lifeline) == 0 && move_above_standard(lifeline)));
    child->pid = connected ? fork() : -1;
    if (child->pid == 0)
        become_child(serve, ends[THEIRS], lifeline[THEIRS]);
    int reason = errno;
    close(ends[THEIRS]);
    close(lifeline[THEIRS]);
    if (child->pid < 0) {
        close(ends[OURS]);
        close(lifeline[OURS]);
        return fail(error, _("A new process cannot be started: %s."), error_reason(reason));
    }
    setpgid(child->pid, child->pid); // on both sides, so that an early stop finds the group
    child->channel = channel_new(ends[OURS]);
    if (child->kept) {
        child->lifeline = lifeline[OURS];
        child->next_kept = kept_children;
        kept_children = child;
        wait_for_keepers_when_signalled();
    }
    return true;
}

int child_stop(Child *child) {
    if (!child->channel)
        return 0;
    for (Child **link = &kept_children; *link; link = &(*link)->next_kept) {
        if (*link == child) {
            *link = child->next_kept;
            break;
        }
    }
    int status = end_and_reap(child);
    g_clear_pointer(&child->channel, channel_free);
    return status;
}
