#include "cli/file_names.h"

#include <fnmatch.h>

#include "write/layouts.h"

static const struct promise {
    const char *patterns, *nearest;
    bool suits_pprof;
} promises[] = {
    {"*.png *.jpg *.jpeg *.gif *.webp *.bmp *.tif *.tiff *.pdf *.ps *.eps *.svgz",
     "that kind of picture is not written; a name that ends in .svg or .html gets a flame graph"},
    {"*.data *.data.old",
     "only perf writes perf.data; a name that ends in .pb.gz gets a saved profile"},
    {"*.xlsx *.xls *.ods *.tsv *.parquet",
     "that kind of table is not written; a name that ends in .csv gets one"},
    {"*.yaml *.yml *.xml *.toml",
     "that kind of data is not written; use a name that ends in .json"},
    {"*.gz", "only a saved profile (.pb.gz) is compressed; leave out the .gz, or pipe to gzip",
     true},
    {"*.zst *.xz *.bz2 *.lz4 *.zip *.tar *.tgz",
     "only a saved profile (.pb.gz) is compressed; leave out the last ending, or use a pipe"},
};

static bool fits(const char *patterns, const char *path)
{
    struct buffer pattern = {0};
    bool found = false;
    for (struct span rest = span_of(patterns); rest.size && !found; pattern.size = 0) {
        buffer_append(&pattern, span_split(&rest, ' '));
        found = !fnmatch(buffer_text(&pattern), span_basename(span_of(path)).data, FNM_CASEFOLD);
    }
    buffer_release(&pattern);
    return found;
}

const struct format *format_of_name(const char *path)
{
    for (const struct format *format = formats; format->name; format++)
        if (fits(format->file_patterns, path))
            return format;
    return NULL;
}

bool check_name(const char *path, const struct format *format, struct error *err)
{
    for (const struct promise *promise = promises; promise < promises + COUNT_OF(promises);
         promise++)
        if (fits(promise->patterns, path) &&
            !(promise->suits_pprof && format->write == write_pprof))
            return fail(err, "-o %s: %s", path, promise->nearest);
    return true;
}
