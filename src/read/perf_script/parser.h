/* read/perf_script/parser.h: from one block's lines to samples. */
#ifndef READ_PERF_SCRIPT_PARSER_H
#define READ_PERF_SCRIPT_PARSER_H

#include "read/io/blocks.h"
#include "read/perf_script/syntax.h"

/* The block starts at a sample boundary. */
bool parse_block(const struct layout *layout, const struct reading *reading,
                 struct reader_thread *thread, struct block *block, struct error *err);

#endif
