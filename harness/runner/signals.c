#include "harness/runner/signals.h"

#include <glib.h>
#include <signal.h>
#include <stdio.h>

static volatile sig_atomic_t caught_signal;

static void catch_signal(int number)
{
    caught_signal = number;
}

void signals_catch(void)
{
    const int signals[] = { SIGINT, SIGTERM, SIGHUP };
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        struct sigaction action = { .sa_handler = catch_signal, .sa_flags = SA_RESTART }, old;
        sigaction(signals[i], &action, &old);
        if (signals[i] == SIGHUP && old.sa_handler == SIG_IGN)
            sigaction(SIGHUP, &old, NULL); /* under nohup */
    }
    /* The run must still write its reports if the reader of its output, such as head, exits. */
    signal(SIGPIPE, SIG_IGN);
}

int signal_caught(void)
{
    return caught_signal;
}

void signal_pass_on(void)
{
    if (!caught_signal)
        return;
    fflush(stdout);
    signal(caught_signal, SIG_DFL);
    raise(caught_signal);
}
