/* report/source_text.h: the text of source lines, from the files that a profile names. */
#ifndef REPORT_SOURCE_TEXT_H
#define REPORT_SOURCE_TEXT_H

#include "base/buffer.h"
#include "base/interner.h"
#include "base/memory.h"

/* Set `directory`, which may be NULL, and leave the rest zero. */
struct source_files {
    const char *directory;
    struct interner index;
    ARRAY(struct source_file) files;
    struct interner names_below; /* the directory's files by base name, when first needed */
    ARRAY(char *) paths_below;
    bool is_scanned;
    struct buffer line;
};

/* The line without its indentation, until the next call; NULL if the file or line is not found. */
const char *source_line(struct source_files *sources, const char *file, uint32_t line);
void source_files_release(struct source_files *sources);

#endif
