#include "harness/runner/process.h"

#include "harness/runner/install_paths.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 100, LOG_LIMIT = 1 << 20 };

struct Process {
    pid_t pid;          /* 0 once reaped */
    int socket, output; /* -1 once closed */
    GString *received, *log;
    double timeout;
    json_t *ahead; /* parts of the next reply, sent early in case the process dies */
    double waited; /* since the last sign of life */
    Headroom headroom;
};

/* A process group of its own keeps Ctrl-C from looking like a driver's crash, and lets one kill
 * reach the compilers and linkers that a driver starts. */
static void prepare_child(void *parent)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != *(pid_t *)parent)
        _exit(1);
}

static GStrv environment_with(GStrv variables)
{
    GStrv environment = g_get_environ();
    for (; variables && *variables; variables++) {
        g_auto(GStrv) parts = g_strsplit(*variables, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], true);
    }
    return environment;
}

Process *process_start(double timeout, GStrv variables, GError **error)
{
    int sockets[2], output[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) {
        g_set_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "cannot start a worker: %s",
                    g_strerror(errno));
        return NULL;
    }
    /* The orphans of a killed process then become our children, so process_free can wait for them.
     */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);

    pid_t parent = getpid(), pid = 0;
    g_autofree char *program = worker_path();
    const char *const argv[] = { program, NULL };
    g_auto(GStrv) environment = environment_with(variables);
    bool piped = g_unix_open_pipe(output, FD_CLOEXEC, error);
    bool started =
        piped && g_spawn_async_with_pipes_and_fds(
                     NULL, argv, (const char *const *)environment, G_SPAWN_DO_NOT_REAP_CHILD,
                     prepare_child, &parent, -1, output[1], output[1], &sockets[1],
                     (int[]){ CHANNEL_FD }, 1, &pid, NULL, NULL, NULL, error);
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
    Process process = { pid,     sockets[0],   output[0], g_string_new(NULL), g_string_new(NULL),
                        timeout, json_object() };
    return g_memdup2(&process, sizeof process);
}

void process_send(Process *process, const json_t *request)
{
    channel_send(process->socket, request);
    process->waited = 0;
}

void process_dismiss(Process *process)
{
    shutdown(process->socket, SHUT_WR);
    process->waited = 0;
}

/* Returns the wait status. */
static int kill_and_reap(Process *process)
{
    kill(-process->pid, SIGKILL);
    /* A process stuck inside a kernel driver cannot be killed; the run goes on without it. */
    int status = SIGKILL, other;
    for (int waited_ms = 0; waited_ms < 5000;) {
        pid_t ended = waitpid(-process->pid, &other, WNOHANG);
        if (ended < 0 && errno != EINTR)
            break;
        if (ended == process->pid)
            status = other;
        if (ended == 0) {
            g_usleep(1000);
            waited_ms++;
        }
    }
    process->pid = 0;
    return status;
}

static void close_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

void process_free(Process *process)
{
    if (process->pid)
        kill_and_reap(process);
    close_fd(&process->socket);
    close_fd(&process->output);
    g_string_free(process->received, true);
    g_string_free(process->log, true);
    json_decref(process->ahead);
    g_free(process);
}

/* Reads what is waiting, up to a limit, since a process may never stop printing. */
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

static json_t *next_reply(Process *process)
{
    GString *received = process->received;
    for (const char *end; (end = memchr(received->str, '\n', received->len));) {
        g_autoptr(json_t) message =
            json_loadb(received->str, (size_t)(end - received->str), 0, NULL);
        g_string_erase(received, 0, end - received->str + 1);
        if (!json_is_object(message))
            continue;
        process->waited = 0;
        if (!json_object_get(message, "progress"))
            return g_steal_pointer(&message);
        json_object_update(process->ahead, json_object_get(message, "ahead"));
    }
    return NULL;
}

static bool has_exited(const Process *process)
{
    siginfo_t info = { 0 };
    return waitid(P_PID, (id_t)process->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid;
}

static void end(Process *process, bool timed_out, ProcessEvent *event)
{
    int status = kill_and_reap(process);
    if (timed_out) {
        event->kind = PROCESS_TIMED_OUT;
        event->ending = g_strdup_printf("no progress for %g s", process->timeout);
    } else if (WIFSIGNALED(status)) {
        event->kind = WTERMSIG(status) == SIGKILL ? PROCESS_KILLED : PROCESS_CRASHED;
        event->ending = g_strdup_printf("the process was killed by signal %d (%s)",
                                        WTERMSIG(status), strsignal(WTERMSIG(status)));
    } else {
        event->kind = WEXITSTATUS(status) ? PROCESS_CRASHED : PROCESS_EXITED;
        event->ending = g_strdup_printf("the process exited with status %d", WEXITSTATUS(status));
    }
}

static bool take_event(Process *process, ProcessEvent *event)
{
    /* This is asked first, so that a reply that was sent just before the exit is still read. */
    bool exited = has_exited(process);
    headroom_update(&process->headroom, process->pid);
    drain(&process->socket, process->received, true);
    drain(&process->output, process->log, false);
    json_t *reply = next_reply(process);
    if (!reply && !exited && process->waited <= process->timeout)
        return false;
    *event = (ProcessEvent){ PROCESS_REPLIED, .message = reply ? reply : json_object(),
                             .headroom = process->headroom };
    if (!reply)
        end(process, !exited, event);
    json_object_update_missing(event->message, process->ahead);
    json_object_clear(process->ahead);
    drain(&process->output, process->log, false);
    event->log = process->log;
    process->log = g_string_new(NULL);
    return true;
}

void process_event_clear(ProcessEvent *event)
{
    json_decref(event->message);
    g_free(event->ending);
    if (event->log)
        g_string_free(event->log, true);
}

bool processes_wait(Process *const processes[], unsigned count, ProcessEvent *event)
{
    for (unsigned i = 0; i < count; i++) {
        if (take_event(processes[i], event)) {
            event->index = i;
            return true;
        }
    }

    g_autofree struct pollfd *watched = g_new(struct pollfd, (size_t)2 * count);
    int wait_ms = TICK_MS;
    for (size_t i = 0; i < count; i++) {
        watched[2 * i] = (struct pollfd){ processes[i]->socket, POLLIN };
        watched[2 * i + 1] = (struct pollfd){ processes[i]->output, POLLIN };
        if (processes[i]->socket < 0)
            wait_ms = 2; /* it is on its way out */
    }
    gint64 start = g_get_monotonic_time();
    poll(watched, (nfds_t)2 * count, wait_ms);
    /* Time spent suspended, by Ctrl-Z or a batch system, must not count against the driver. */
    double waited = MIN((double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC, 1);
    for (unsigned i = 0; i < count; i++)
        processes[i]->waited += waited;
    return false;
}
