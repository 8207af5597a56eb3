/* symbols/debuginfod.h: files by build id, from the servers in DEBUGINFOD_URLS.
 * libdebuginfod and all that it needs take longer to load than most profiles take to read, so it is
 * loaded with the first request. It keeps what it fetches in its own cache. Safe on any thread. */
#ifndef SYMBOLS_DEBUGINFOD_H
#define SYMBOLS_DEBUGINFOD_H

#include "base/notes.h"

enum fetched_kind { FETCH_BINARY, FETCH_DEBUG_FILE, FETCH_SOURCE };

struct debuginfod;

bool debuginfod_has_servers(void);

struct debuginfod *debuginfod_new(void);

/* NULL is fine, here and below. */
void debuginfod_free(struct debuginfod *client);

/* Adds a warning if requests failed for another reason than that no server has the file. */
void debuginfod_warn(const struct debuginfod *client, struct notes *notes);

/* The path of a local copy, which the caller frees; or NULL. `build_id` is in hex, and `source` is
 * a path as the DWARF has it. A NULL client sends nothing. */
char *debuginfod_fetch(struct debuginfod *client, enum fetched_kind kind, const char *build_id,
                       const char *source);

#endif
