#include "read/io/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"

#define PIECE_BYTES ((size_t)256 << 10)

int spool_open(struct error *err)
{
    int fd = open(temporary_directory(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    /* Not every file system can make a file without a name. */
    if (fd < 0)
        fd = memfd_create("perf.data", MFD_CLOEXEC);
    if (fd < 0)
        error_set(err, "cannot make a temporary file: %s", strerror(errno));
    return fd;
}

static bool write_all(int fd, struct span bytes, struct error *err)
{
    while (bytes.size) {
        ssize_t count = write(fd, bytes.data, bytes.size);
        if (count < 0 && errno != EINTR)
            return fail(err, "cannot copy it to a temporary file (see TMPDIR): %s",
                        strerror(errno));
        bytes = span_after(bytes, (size_t)MAX(count, 0));
    }
    return true;
}

int spool_stream(struct span taken, struct byte_stream *in, struct error *err)
{
    int fd = spool_open(err);
    if (fd < 0)
        return -1;
    char *piece = memory_alloc(PIECE_BYTES, 1);
    bool ok = write_all(fd, taken, err);
    for (size_t got = 1; ok && got;)
        ok = byte_stream_read(in, piece, PIECE_BYTES, &got, err) &&
             write_all(fd, (struct span){piece, got}, err);
    free(piece);
    if (ok && lseek(fd, 0, SEEK_SET) == 0)
        return fd;
    close(fd);
    return -1;
}
