/* read/io/decoder.h: the compressions and encodings that an input may be wrapped in, one in
 * another.
 */
#ifndef READ_IO_DECODER_H
#define READ_IO_DECODER_H

#include "base/span.h"

enum decoded {
    DECODED_PART,  /* inside a stream: the input must not end here */
    DECODED_WHOLE, /* a stream has ended and its checksum holds; another may follow */
    DECODED_DAMAGE,
};

/* A step moves both windows past what it has used. */
struct decoder_io {
    struct span in;
    bool in_is_last;
    char *out;
    size_t out_size;
    const char *problem; /* with DECODED_DAMAGE */
};

struct decoder {
    const char *name;
    struct span magic;
    void *(*create)(void);
    enum decoded (*step)(void *state, struct decoder_io *io);
    void (*destroy)(void *state);
};

/* NULL if bytes that start so are plain. */
const struct decoder *decoder_for(struct span start);

#endif
