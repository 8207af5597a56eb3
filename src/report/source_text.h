/* report/source_text.h: the text of source lines, from the files that a profile names.
 * A file that was written after its code was built is not quoted, for its lines may have moved. */
#ifndef REPORT_SOURCE_TEXT_H
#define REPORT_SOURCE_TEXT_H

#include "query/view.h"

struct source_files;

/* Borrows its arguments. `directory` is searched first, and may be NULL. With `may_fetch`, what is
 * missing or has changed is asked of debuginfod, by the build id of the frames' mapping. */
struct source_files *source_files_new(const struct view *view, const char *directory,
                                      bool may_fetch, struct notes *notes);
void source_files_free(struct source_files *sources);

/* The line without its indentation, until the next call; NULL if the file or line is not found.
 * `file` is one of the profile's strings, or NULL. */
const char *source_line(struct source_files *sources, const char *file, uint32_t line);

#endif
