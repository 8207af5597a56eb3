#include "read/perf_data/mmap_record.h"

#include <sys/mman.h>

#include "profile/naming.h"

static bool is_anonymous(struct span path)
{
    static const char *const prefixes[] = {"//anon", "/dev/zero", "/anon_hugepage", "[stack",
                                           "/SYSV",  "[heap]",    "[anon:"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts_with(path, prefixes[i]))
            return true;
    return false;
}

/* A compiler shares such a file between a view that it writes and one that it runs. A program can
 * be run from one too, but then only its build id could find its names. */
static bool is_memory_file(struct span path, uint32_t flags)
{
    bool is_temporary = span_starts_with(path, "/dev/shm/") || span_ends_with(path, " (deleted)");
    return span_starts_with(path, "/memfd:") || (is_temporary && (flags & MAP_SHARED));
}

static enum backing backing_of(const struct identity *identity, uint32_t flags)
{
    struct span path = span_of(identity->path);
    if ((flags & MAP_HUGETLB) || is_anonymous(path))
        return BACKING_NONE;
    if (identity->has_own_build_id || identity->is_injected)
        return BACKING_FILE;
    return is_jitdump(path)              ? BACKING_JITDUMP
           : is_memory_file(path, flags) ? BACKING_MEMORY_FILE
                                         : BACKING_FILE;
}

/* pid32 tid32 start size offset path; and in MMAP2, before the path:
 * { major32 minor32 inode generation | size8 pad[3] build_id[20] } protection32 flags32 */
struct mmap_record mmap_record_parse(struct perf_event_header header, struct cursor *body)
{
    struct mmap_record mmap = {.is_code = !(header.misc & PERF_RECORD_MISC_MMAP_DATA)};
    mmap.identity.pid = (int32_t)cursor_u32(body);
    cursor_u32(body);
    mmap.start = cursor_u64(body);
    if (__builtin_add_overflow(mmap.start, cursor_u64(body), &mmap.end))
        mmap.end = UINT64_MAX;
    mmap.offset = cursor_u64(body);
    mmap.identity.offset = mmap.offset;
    mmap.identity.size = mmap.end - mmap.start;
    uint32_t flags = 0;
    if (header.type == PERF_RECORD_MMAP2) {
        if (header.misc & MISC_MMAP_BUILD_ID) {
            uint8_t id[sizeof(uint32_t) + BUILD_ID_BYTES];
            cursor_copy(body, id, sizeof id);
            mmap.identity.build_id = build_id_from(id + sizeof(uint32_t), id[0]);
            mmap.identity.has_own_build_id = mmap.identity.build_id.size > 0;
        } else {
            cursor_u64(body);
            mmap.identity.inode = cursor_u64(body);
            mmap.identity.generation = cursor_u64(body);
        }
        mmap.is_code = cursor_u32(body) & PROT_EXEC;
        flags = cursor_u32(body);
    }
    mmap.identity.path = cursor_text(body).data;
    /* perf inject --jit makes up the generation, and gives the file's mode as its protection. */
    if (span_starts_with(span_basename(span_of(mmap.identity.path)), "jitted-")) {
        mmap.is_code = mmap.identity.is_injected = true;
        mmap.identity.generation = 0;
    }
    mmap.backing = backing_of(&mmap.identity, flags);
    return mmap;
}
