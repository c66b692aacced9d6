/* Lets a command finish its files when it is interrupted. */
#pragma once

/* From now on SIGINT, SIGTERM and SIGHUP do not end the process, but are noted. */
void signals_catch(void);
/* The signal that was caught, or 0. */
int signal_caught(void);
/* Ends the process by that signal, if there was one, so that a calling shell stops too. */
void signal_pass_on(void);
