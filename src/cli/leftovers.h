/* cli/leftovers.h: temporary files that must go however the program ends. */
#ifndef CLI_LEFTOVERS_H
#define CLI_LEFTOVERS_H

/* In the order that they are removed. */
enum leftover { LEFTOVER_OUTPUT, LEFTOVER_RECORDING, LEFTOVER_DIRECTORY, LEFTOVER_KINDS };

/* From now on, a signal that ends the program removes them first. */
void leftovers_watch_signals(void);

/* Borrows the path until it is replaced; NULL for none. */
void leftover_set(enum leftover kind, const char *path);

/* These two are safe in a signal handler. */
void leftover_remove(enum leftover kind);
void leftovers_remove(void);

#endif
