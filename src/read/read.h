/* read/read.h: the read stage: inputs of any kind into one profile. */
#ifndef READ_READ_H
#define READ_READ_H

#include "read/reader.h"

/* Reads the paths from number `first` on into the inputs of those numbers. They come from
 * paths_expand and must outlive the profile. Call profile_finish after the last.
 * An error names its input; of several, the first input's is given. */
bool read_inputs(struct profile *profile, const string_list *paths, size_t first,
                 const struct read_options *options, struct error *err);

#endif
