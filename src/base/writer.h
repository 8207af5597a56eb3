/* base/writer.h: text on its way to a stream. Append to `text`, and pass it on now and then.
 * Nothing here fails: whoever owns the stream asks it, and `problem`, at the end. */
#ifndef BASE_WRITER_H
#define BASE_WRITER_H

#include <stdio.h>

#include "base/buffer.h"

struct writer {
    FILE *stream; /* NULL if all is to be kept in `text` */
    struct buffer text;
    const char *problem; /* why what was written is of no use, or NULL */
};

static inline void writer_flush(struct writer *writer)
{
    fwrite(buffer_span(&writer->text).data, 1, writer->text.size, writer->stream);
    writer->text.size = 0;
}

/* Flushes once there is enough to be worth a call. */
static inline void writer_pass_on(struct writer *writer)
{
    enum { ENOUGH_BYTES = 128 << 10 };
    if (writer->stream && writer->text.size >= ENOUGH_BYTES)
        writer_flush(writer);
}

#endif
