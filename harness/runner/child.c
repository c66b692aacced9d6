#include "harness/runner/child.h"

#include "harness/runner/install_paths.h"
#include "harness/runner/shortage.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 100, LOG_LIMIT = 1 << 20 };

struct Child {
    pid_t pid;          /* 0 once reaped */
    int socket, output; /* -1 once closed */
    GString *received, *log;
    double timeout;
    json_t
        *ahead; /* parts of the next reply, sent early in case the child does not live to send it */
    double waited; /* since the last sign of life */
    Headroom headroom;
};

static volatile sig_atomic_t caught_signal;

static void catch_signal(int number)
{
    caught_signal = number;
}

void children_catch_signals(void)
{
    const int signals[] = { SIGINT, SIGTERM, SIGHUP };
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction action = { .sa_handler = catch_signal, .sa_flags = SA_RESTART }, old;
        sigaction(signals[i], &action, &old);
        if (signals[i] == SIGHUP && old.sa_handler == SIG_IGN)
            sigaction(SIGHUP, &old, NULL); /* under nohup */
    }
    /* A reader that leaves, such as head, must not cost the run its reports. */
    signal(SIGPIPE, SIG_IGN);
}

int children_interrupted(void)
{
    return caught_signal;
}

void children_pass_on_signal(void)
{
    if (!caught_signal)
        return;
    fflush(stdout);
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}

/* Its own process group keeps Ctrl-C from looking like a driver's crash, and lets one kill reach
 * the compilers and linkers that a driver starts. */
static void prepare_child(void *parent)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != *(pid_t *)parent)
        _exit(1);
}

Child *child_start(double timeout, GError **error)
{
    int sockets[2], output[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "cannot start a worker: %s",
                    g_strerror(errno));
        return NULL;
    }
    /* Orphans of a killed child then come here, and child_free can wait until they are gone. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);

    pid_t parent = getpid(), pid = 0;
    g_autofree char *program = worker_path();
    const char *const argv[] = { program, NULL };
    bool piped = g_unix_open_pipe(output, FD_CLOEXEC, error);
    bool started = piped && g_spawn_async_with_pipes_and_fds(
                                NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, &parent,
                                -1, output[1], output[1], &sockets[1], (int[]){ CHANNEL_FD }, 1,
                                &pid, NULL, NULL, NULL, error);
    close(sockets[1]);
    if (piped)
        close(output[1]);
    if (!started) {
        g_prefix_error(error, "cannot start a worker: ");
        close(sockets[0]);
        if (piped)
            close(output[0]);
        return NULL;
    }
    g_unix_set_fd_nonblocking(output[0], true, NULL);
    Child child = { pid,     sockets[0],   output[0], g_string_new(NULL), g_string_new(NULL),
                    timeout, json_object() };
    return g_memdup2(&child, sizeof child);
}

void child_send(Child *child, json_t *request)
{
    channel_send(child->socket, request);
    json_decref(request);
    child->waited = 0;
}

void child_dismiss(Child *child)
{
    shutdown(child->socket, SHUT_WR);
    child->waited = 0;
}

/* Returns the wait status. */
static int kill_and_reap(Child *child)
{
    kill(-child->pid, SIGKILL);
    /* A process stuck inside a kernel driver cannot be killed; the run goes on without it. */
    int status = SIGKILL, other;
    for (int waited_ms = 0; waited_ms < 5000;) {
        pid_t ended = waitpid(-child->pid, &other, WNOHANG);
        if (ended < 0 && errno != EINTR)
            break;
        if (ended == child->pid)
            status = other;
        if (ended == 0) {
            g_usleep(1000);
            waited_ms++;
        }
    }
    child->pid = 0;
    return status;
}

static void close_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

void child_free(Child *child)
{
    if (child->pid)
        kill_and_reap(child);
    close_fd(&child->socket);
    close_fd(&child->output);
    g_string_free(child->received, true);
    g_string_free(child->log, true);
    json_decref(child->ahead);
    g_free(child);
}

/* Takes what is there, but not without end from a child that never stops printing. */
static void drain(int *fd, GString *into, bool is_socket)
{
    char bytes[1 << 16];
    for (int round = 0; *fd >= 0 && round < 64; round++) {
        ssize_t count = is_socket ? recv(*fd, bytes, sizeof bytes, MSG_DONTWAIT)
                                  : read(*fd, bytes, sizeof bytes);
        if (count < 0 && (errno == EAGAIN || errno == EINTR))
            return;
        if (count <= 0)
            close_fd(fd);
        else
            g_string_append_len(into, bytes, count);
        if (!is_socket && into->len > LOG_LIMIT)
            g_string_erase(into, LOG_LIMIT / 2, (gssize)(into->len - LOG_LIMIT));
    }
}

static json_t *with_log(Child *child, json_t *message)
{
    json_object_update_missing(message, child->ahead);
    json_object_clear(child->ahead);
    drain(&child->output, child->log, false);
    g_string_append(child->log, record_text(message, "log"));
    if (child->log->len) {
        g_autofree char *log = text_clean(child->log->str, (gssize)child->log->len);
        json_object_set_new(message, "log", json_string(log));
        g_string_truncate(child->log, 0);
    }
    g_autofree char *shortage = shortage_behind(message, &child->headroom);
    if (shortage)
        json_object_set_new(message, "shortage", text_json(shortage));
    return message;
}

static json_t *next_reply(Child *child)
{
    GString *received = child->received;
    for (const char *end; (end = memchr(received->str, '\n', received->len));) {
        g_autoptr(json_t) message =
            json_loadb(received->str, (size_t)(end - received->str), 0, NULL);
        g_string_erase(received, 0, end - received->str + 1);
        if (!json_is_object(message))
            continue;
        child->waited = 0;
        if (!json_object_get(message, "progress"))
            return with_log(child, g_steal_pointer(&message));
        json_object_update(child->ahead, json_object_get(message, "ahead"));
    }
    return NULL;
}

static bool has_exited(const Child *child)
{
    siginfo_t info = { 0 };
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static json_t *ending(Child *child, bool timed_out)
{
    int status = kill_and_reap(child);
    json_t *reason = timed_out ? json_sprintf("no progress for %g s", child->timeout)
                     : WIFSIGNALED(status)
                         ? json_sprintf("the process was killed by signal %d (%s)",
                                        WTERMSIG(status), strsignal(WTERMSIG(status)))
                         : json_sprintf("the process exited with status %d", WEXITSTATUS(status));
    Status result = timed_out ? STATUS_TIMEOUT : STATUS_CRASH;
    bool killed = !timed_out && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    return with_log(child, json_pack("{ss so sb so*}", "status", status_names[result], "reason",
                                     reason, "clean", !timed_out && status == 0, "killed",
                                     killed ? json_true() : NULL));
}

bool child_check_host(const json_t *message, const char *activity, GError **error)
{
    const char *cause = record_text(message, "shortage");
    if (json_object_get(message, "killed"))
        cause = "the worker was killed again and again, as the system does when memory runs out";
    if (*cause)
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOMEM, "%s. This happened while %s: %s",
                    cause, activity, record_text(message, "reason"));
    return !*cause;
}

static bool find_event(Child *const children[], unsigned count, Event *event)
{
    for (unsigned i = 0; i < count; i++) {
        Child *child = children[i];
        /* Asked first, so that a reply sent just before the end is read below. */
        bool exited = has_exited(child);
        headroom_update(&child->headroom, child->pid);
        drain(&child->socket, child->received, true);
        drain(&child->output, child->log, false);
        *event = (Event){ EVENT_REPLY, i, next_reply(child) };
        if (event->message)
            return true;
        if (exited || child->waited > child->timeout) {
            *event = (Event){ EVENT_ENDED, i, ending(child, !exited) };
            return true;
        }
    }
    return false;
}

Event children_wait(Child *const children[], unsigned count)
{
    Event event;
    if (caught_signal)
        return (Event){ EVENT_INTERRUPTED };
    if (find_event(children, count, &event))
        return event;

    g_autofree struct pollfd *watched = g_new(struct pollfd, (size_t)2 * count);
    int wait_ms = TICK_MS;
    for (size_t i = 0; i < count; i++) {
        watched[2 * i] = (struct pollfd){ children[i]->socket, POLLIN };
        watched[2 * i + 1] = (struct pollfd){ children[i]->output, POLLIN };
        if (children[i]->socket < 0)
            wait_ms = 2; /* it is on its way out */
    }
    gint64 start = g_get_monotonic_time();
    poll(watched, (nfds_t)2 * count, wait_ms);
    /* Time spent suspended, by Ctrl-Z or a batch system, is not a driver's fault. */
    double waited = MIN((double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC, 1);
    for (unsigned i = 0; i < count; i++)
        children[i]->waited += waited;
    return (Event){ EVENT_QUIET };
}
