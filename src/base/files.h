/* base/files.h: opening files to read them. Every such file is remembered, so that no result takes
 * the place of one. Safe on any thread. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include <sys/stat.h>

#include "base/buffer.h"

#define NS_PER_SECOND 1000000000u
#define STDIN_PATH "-"

/* Times are since 1970; that of birth is 0 where the file system has none. */
struct file_times {
    int64_t born_ns, written_ns, changed_ns;
    uint64_t inode, links, size_bytes;
};

/* As open(), where "-" is standard input. */
int open_to_read(const char *path);

/* Opens the file only if it is a regular one: a profile may name a device or a FIFO. Returns -1
 * otherwise. */
int open_regular(const char *path);

/* Appends a regular file. False if it cannot be read, or is over `most_bytes`. */
bool read_regular(const char *path, size_t most_bytes, struct buffer *out);

bool file_was_read(const struct stat *file);

/* stat(), where "-" is standard input. */
int path_status(const char *path, struct stat *status);

/* False unless the path, which may be "-", is a regular file. */
bool file_times_of(const char *path, struct file_times *times);

/* $TMPDIR, or /tmp. */
const char *temporary_directory(void);

#endif
