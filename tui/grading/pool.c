#include "tui/grading/pool.h"

#include "kernels/base/child.h"
#include "kernels/base/language.h"
#include "tui/grading/marker.h"

#include <poll.h>

// Each may need a gigabyte or more for a while.
enum { MOST_AT_ONCE = 8 };

typedef struct {
    Child child;
    Student *student; // NULL while the desk is free
} Desk;

// How the work reaches a forked process.
static struct {
    const Student *student;
    const Exam *exam;
    int64_t cases;
} inherited;

// Nothing confines a kernel on a GPU, so none is to be found, even by a lesson that names it.
static void serve(Channel *parent) {
    g_setenv("FPLAB_DEVICE", "sim", true);
    g_setenv("CUDA_VISIBLE_DEVICES", "", true);
    g_autoptr(json_t) marks = marker_mark(inherited.student, inherited.exam, inherited.cases);
    channel_send(parent, marks);
}

static bool begin(Desk *desk, Student *student) {
    g_autoptr(GError) error = NULL;
    inherited.student = student;
    if (!student->error && !child_start(&desk->child, serve, &error))
        student->error = g_strdup(error->message);
    desk->student = student->error ? NULL : student;
    return !student->error;
}

// True when the desk has become free.
static bool collect(Desk *desk) {
    g_autoptr(json_t) message = NULL;
    if (!desk->student || channel_receive(desk->child.channel, 0, &message) == CHANNEL_WAITING)
        return false;
    child_stop(&desk->child);
    Student *student = g_steal_pointer(&desk->student);
    student->marks = message ? decode(&marks_codec, message, NULL) : NULL;
    if (!student->marks)
        student->error = g_strdup(_("The process that marked this file ended unexpectedly."));
    return true;
}

static void wait_for_news(const Desk *desks, int count) {
    struct pollfd channels[MOST_AT_ONCE];
    int busy = 0;
    for (int i = 0; i < count; i++)
        if (desks[i].student)
            channels[busy++] =
                (struct pollfd){channel_fd(desks[i].child.channel), .events = POLLIN};
    poll(channels, busy, busy ? -1 : 0);
}

void pool_mark(GPtrArray *students, const Exam *exam, int64_t cases,
               void (*tell)(int done, int all)) {
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    for (guint i = 0; i < students->len; i++)
        for (Student *student = students->pdata[i]; student; student = student->earlier)
            g_ptr_array_add(queue, student);
    inherited.exam = exam;
    inherited.cases = cases;
    Desk desks[MOST_AT_ONCE] = {0};
    int count = (int)MIN(g_get_num_processors(), MOST_AT_ONCE), all = (int)queue->len;
    for (int begun = 0, done = 0, told = -1; told < all; told = done) {
        for (Desk *desk = desks; desk < desks + count; desk++) {
            done += collect(desk);
            while (!desk->student && begun < all)
                done += !begin(desk, queue->pdata[begun++]);
        }
        if (tell && done > told)
            tell(done, all);
        wait_for_news(desks, count);
    }
}
