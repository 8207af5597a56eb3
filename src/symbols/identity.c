#include "symbols/identity.h"

#include <sys/utsname.h>

#include "base/memory.h"

struct build_id build_id_from(const void *bytes, size_t size)
{
    struct build_id id = {.size = (uint8_t)MIN(size, BUILD_ID_BYTES)};
    if (id.size)
        memcpy(id.bytes, bytes, id.size);
    return id;
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
    return memcmp(a->bytes, b->bytes, BUILD_ID_BYTES) == 0;
}

void build_id_append_hex(const struct build_id *id, size_t first_byte, struct buffer *out)
{
    for (size_t i = first_byte; i < id->size; i++)
        buffer_printf(out, "%02x", id->bytes[i]);
}

void build_id_append_path(const struct build_id *id, const char *root, struct buffer *out)
{
    buffer_printf(out, "%s/.build-id/%02x/", root, id->bytes[0]);
    build_id_append_hex(id, 1, out);
}

void append_perf_cache(const char *symfs, struct buffer *out)
{
    const char *chosen = getenv("PERF_BUILDID_DIR");
    const char *home = symfs ? symfs : getenv("HOME");
    if (chosen && !symfs)
        buffer_append(out, span_of(chosen));
    else
        buffer_printf(out, "%s/.debug", home ? home : ".");
}

bool is_running_release(const struct provenance *provenance)
{
    struct utsname host;
    return !provenance->kernel_release ||
           (uname(&host) == 0 && strcmp(host.release, provenance->kernel_release) == 0);
}

bool has_monotonic_clock(const struct provenance *provenance)
{
    return provenance->has_clock && provenance->clock == CLOCK_MONOTONIC;
}
