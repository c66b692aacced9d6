#include "backends/null/misbehavior.h"

#include <fenv.h>
#include <glib.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

const char hostile_text[] = "<b>&\"]]>\x01\x1b[31m\xff\xfe\xef\xbf\xbf=1+1";

/* Like a real driver's bugs, these belong to the process. */
static bool program_is_chosen = true;
static guint64 launches;

bool misbehavior_is(const char *name)
{
    const char *after = g_getenv("FAULT_AFTER");
    return program_is_chosen && g_strcmp0(g_getenv("FAULT"), name) == 0 &&
           (!after || launches > g_ascii_strtoull(after, NULL, 10));
}

static bool holds(const char *text, const char *variable)
{
    const char *wanted = g_getenv(variable);
    return !wanted || strstr(text, wanted);
}

bool misbehavior_note_program(const char *text)
{
    const char *once = g_getenv("FAULT_ONCE");
    program_is_chosen =
        holds(text, "FAULT_IN") && holds(text, "FAULT_BESIDE") && (!once || unlink(once) == 0);
    return program_is_chosen;
}

static bool happens(const char *event, const char *step)
{
    g_autofree char *name = g_strjoin("-", event, step, NULL);
    return misbehavior_is(name);
}

bool misbehave_at(const char *step)
{
    if (happens("kill", step))
        raise(SIGKILL);
    /* The process keeps the memory that it has, and gets no more. */
    if (happens("starve", step))
        setrlimit(RLIMIT_AS, &(struct rlimit){ 1 << 20, 1 << 20 });
    if (happens("crash", step)) {
        printf("last words %s\n", hostile_text);
        abort();
    }
    if (happens("hang", step)) {
        /* A second process hangs too, as a driver's linker might. */
        printf("hanging as process %d\n", (int)fork());
        for (;;)
            pause();
    }
    return happens("fail", step);
}

LaunchFate misbehave_before_launch(void)
{
    launches++;
    if (misbehave_at("launch"))
        return LAUNCH_FAILS;
    if (misbehavior_is("slow-launch"))
        g_usleep(G_USEC_PER_SEC / 2);
    const char *only = g_getenv("FAULT_AT");
    bool is_dropped =
        misbehavior_is("drop-launch") && (!only || g_ascii_strtoull(only, NULL, 10) == launches);
    return is_dropped ? LAUNCH_IS_DROPPED : LAUNCH_RUNS;
}

bool misbehave_after_launch(void)
{
    if (misbehavior_is("change-modes"))
        fesetround(FE_UPWARD);
    return misbehavior_is("lose-device");
}

/* Changes the first result of a small buffer of floats, and leaves its guards alone. */
void misbehave_after_read(void *data, size_t bytes)
{
    if (misbehavior_is("scribble-read") && bytes >= sizeof(float) && bytes <= 64)
        *(float *)data += 1;
}
