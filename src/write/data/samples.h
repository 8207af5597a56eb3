/* write/data/samples.h: the `samples` report, written while the input is still being read. */
#ifndef WRITE_DATA_SAMPLES_H
#define WRITE_DATA_SAMPLES_H

#include "write/write.h"

struct sample_writer;

/* Writes nothing before the first sample. The arguments must outlive it. */
struct sample_writer *sample_writer_new(FILE *out, enum syntax syntax, const struct result *result);
void sample_writer_free(struct sample_writer *writer);

/* `stack` has been through the selector. */
void sample_writer_add(struct sample_writer *writer, const struct sample *sample,
                       const struct stack *stack, uint64_t weight);

/* Ends the document, once the view is complete. */
void sample_writer_finish(struct sample_writer *writer);

#endif
