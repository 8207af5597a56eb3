/* cli/messages.h: all that goes to standard error: messages, and the progress line. */
#ifndef CLI_MESSAGES_H
#define CLI_MESSAGES_H

#include <stdatomic.h>

#include "base/notes.h"
#include "profile/sample.h"

/* One line, with the program's name, safe for a terminal. */
void message_print(const char *text);

/* Prints the notes from number *printed on, and counts them there. */
void message_print_notes(const struct notes *notes, size_t *printed);

/* Prints the end of what a command wrote to that file, safe for a terminal. */
void message_print_log(const char *path);

/* Where standard error is a terminal, replaces the line of progress; NULL erases it. */
void message_show_progress(const char *text);

struct progress;

/* Where standard error is a terminal, shows after a second how much of the files from number
 * `first` on has been read. Returns NULL otherwise. */
struct progress *progress_start(const string_list *paths, size_t first,
                                const atomic_uint_fast64_t *bytes_read);

/* Erases the line. NULL is fine. */
void progress_stop(struct progress *progress);

#endif
