/* record/stop.h: while something is recorded, a signal asks for an orderly end. */
#ifndef RECORD_STOP_H
#define RECORD_STOP_H

/* Between these two, SIGINT, SIGTERM and SIGHUP only set stop_is_asked and interrupt a poll. The
 * second raises SIGTERM or SIGHUP again. */
void stop_watch(void);
void stop_unwatch(void);

/* It stays set. */
int stop_is_asked(void);

#endif
