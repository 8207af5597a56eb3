/* write/data/samples.h: the `samples` report, which may be written a part at a time. */
#ifndef WRITE_DATA_SAMPLES_H
#define WRITE_DATA_SAMPLES_H

#include "write/write.h"

/* Start one with its document, whose report it does not look at. */
struct sample_writer {
    const struct document *document;
    struct amount all, shown; /* so far */
    size_t rows_written;
    struct data *data; /* for JSON and CSV, from the first part on */
};

/* Writes the samples of the next part. With `is_last`, it ends the document too. */
void sample_writer_add(struct sample_writer *writer, const struct report *part, bool is_last);
void sample_writer_release(struct sample_writer *writer);

#endif
