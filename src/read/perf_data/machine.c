#include "read/perf_data/machine.h"

#include <stdio.h>
#include <sys/mman.h>

#define KSYMBOL_UNREGISTER 1
#define RECENT_THREADS 256
#define LINGERING_PROCESSES                                                                        \
    256 /* the kernel is sampled in a process for a while after its exit                           \
         */

/* The kernel gives threads and processes their ids from one series, so one table holds both. */
struct task {
    int32_t id;
    const char *comm; /* NULL until the thread is named or sampled */
    bool is_named;

    /* Of the process with this id. */
    struct address_space *space;
    int64_t other_threads; /* beside the first; -1 once all have exited */
};

struct machine {
    struct profile *profile;
    struct dsos *dsos;
    struct provenance *provenance;
    struct interner task_index;
    ARRAY(struct task) tasks;
    uint32_t recent[RECENT_THREADS]; /* indices in `tasks`, by id */
    struct address_space *kernel;
    int32_t lingering[LINGERING_PROCESSES];
    size_t exit_count;
    uint64_t lost_in_buffers, lost_in_summary, lost_in_hardware;
};

/* Lasts until the next call. */
static struct task *task_of(struct machine *machine, int32_t id)
{
    uint32_t *recent = &machine->recent[(uint32_t)id % RECENT_THREADS];
    if (!machine->tasks.count || machine->tasks.items[*recent].id != id) {
        bool is_new;
        *recent = interner_put(&machine->task_index, &id, sizeof id, &is_new)->value;
        if (is_new)
            ARRAY_PUSH(machine->tasks, (struct task){id});
    }
    return &machine->tasks.items[*recent];
}

/* Blanks at either end are lost in the text of `perf script`, so they are dropped here too. */
static void name_thread(struct machine *machine, int32_t tid, struct span comm)
{
    struct task *thread = task_of(machine, tid);
    thread->comm = profile_string(machine->profile, span_trim(comm));
    thread->is_named = true;
}

static void map_kernel(struct machine *machine, enum dso_kind kind, const struct identity *identity,
                       uint64_t start, uint64_t end)
{
    struct dso *dso = dsos_get(machine->dsos, kind, identity);
    address_space_map(&machine->kernel, (struct region){start, end, 0, dso});
}

/* The kernel has more code than the recording maps, such as what it runs while it starts. */
static void unmap_kernel(struct machine *machine, uint64_t start, uint64_t end)
{
    map_kernel(machine, DSO_KERNEL_STRAY, &(struct identity){KERNEL_DSO_NAME}, start, end);
}

struct machine *machine_new(const struct metadata *metadata)
{
    struct machine *machine = NEW(struct machine, 1);
    machine->profile = metadata->profile;
    machine->dsos = metadata->dsos;
    machine->provenance = metadata->provenance;
    name_thread(machine, 0, span_of("swapper"));
    unmap_kernel(machine, 0, UINT64_MAX);
    return machine;
}

void machine_free(struct machine *machine)
{
    for (size_t i = 0; i < machine->tasks.count; i++)
        address_space_release(machine->tasks.items[i].space);
    address_space_release(machine->kernel);
    interner_release(&machine->task_index);
    free(machine->tasks.items);
    free(machine);
}

/* pid32 tid32 comm */
static void apply_comm(struct machine *machine, unsigned misc, struct cursor *body)
{
    int32_t pid = (int32_t)cursor_u32(body), tid = (int32_t)cursor_u32(body);
    name_thread(machine, tid, cursor_text(body));
    if (misc & PERF_RECORD_MISC_COMM_EXEC) {
        address_space_exec(&task_of(machine, pid)->space);
        task_of(machine, pid)->other_threads = 0;
    }
}

/* pid32 parent_pid32 tid32 parent_tid32. An id may have been another task's before. */
static void apply_fork(struct machine *machine, unsigned misc, struct cursor *body)
{
    int32_t pid = (int32_t)cursor_u32(body), parent_pid = (int32_t)cursor_u32(body);
    int32_t tid = (int32_t)cursor_u32(body), parent_tid = (int32_t)cursor_u32(body);
    struct task parent = *task_of(machine, parent_tid), *child = task_of(machine, tid);
    child->is_named = parent.is_named;
    child->comm = parent.is_named ? parent.comm : NULL;
    task_of(machine, pid)->other_threads += pid != tid;
    if (pid == parent_pid || pid != tid)
        return;

    /* perf makes up a fork for a process that was running already, and lists its mappings next. */
    struct address_space *inherited =
        misc & MISC_FORK_EXEC ? NULL : address_space_share(task_of(machine, parent_pid)->space);
    child = task_of(machine, pid);
    address_space_release(child->space);
    child->space = inherited;
    child->other_threads = 0;
}

/* pid32 parent_pid32 tid32 parent_tid32 */
static void apply_exit(struct machine *machine, struct cursor *body)
{
    int32_t pid = (int32_t)cursor_u32(body);
    if (--task_of(machine, pid)->other_threads != -1)
        return;
    int32_t *oldest = &machine->lingering[machine->exit_count++ % LINGERING_PROCESSES];
    struct task *gone = task_of(machine, *oldest);
    if (gone->other_threads == -1 && *oldest != pid) {
        address_space_release(gone->space);
        gone->space = NULL;
    }
    *oldest = pid;
}

struct mmap_record {
    uint64_t start, end, offset;
    struct identity identity;
    bool is_code, is_huge;
};

/* pid32 tid32 start size offset path; and in MMAP2, before the path:
 * { major32 minor32 inode generation | size8 pad[3] build_id[20] } protection32 flags32 */
static struct mmap_record parse_mmap(struct perf_event_header header, struct cursor *body)
{
    struct mmap_record mmap = {.is_code = !(header.misc & PERF_RECORD_MISC_MMAP_DATA)};
    mmap.identity.pid = (int32_t)cursor_u32(body);
    cursor_u32(body);
    mmap.start = cursor_u64(body);
    if (__builtin_add_overflow(mmap.start, cursor_u64(body), &mmap.end))
        mmap.end = UINT64_MAX;
    mmap.offset = cursor_u64(body);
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
        mmap.is_huge = cursor_u32(body) & MAP_HUGETLB;
    }
    mmap.identity.path = cursor_text(body).data;
    /* perf inject --jit makes up the generation, and gives the file's mode as its protection. */
    if (span_starts_with(span_basename(span_of(mmap.identity.path)), "jitted-")) {
        mmap.is_code = mmap.identity.is_injected = true;
        mmap.identity.generation = 0;
    }
    return mmap;
}

/* The kernel is "[kernel.kallsyms]_text", and its offset is the address of that symbol. */
static void apply_kernel_mmap(struct machine *machine, const struct mmap_record *mmap)
{
    struct span path = span_of(mmap->identity.path);
    if (span_drop_prefix(&path, KERNEL_DSO_NAME)) {
        dsos_set_kernel(machine->dsos, path, mmap->offset, &mmap->identity.build_id);
        if (mmap->offset && !machine->provenance->kernel_anchor) {
            machine->provenance->kernel_anchor_address = mmap->offset;
            machine->provenance->kernel_anchor = profile_string(machine->profile, path);
        }
        /* A user who may not see the kernel's addresses records them as 0. */
        uint64_t end = mmap->start || mmap->end ? mmap->end : UINT64_MAX;
        map_kernel(machine, DSO_KERNEL, &(struct identity){KERNEL_DSO_NAME}, mmap->start, end);
    } else if (span_starts_with(path, "/") || span_starts_with(path, "[")) {
        map_kernel(machine, DSO_MODULE, &mmap->identity, mmap->start, mmap->end);
    }
}

static bool is_anonymous(struct span path)
{
    static const char *const prefixes[] = {"//anon", "/dev/zero", "/anon_hugepage", "[stack",
                                           "/SYSV",  "[heap]",    "[anon:"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts_with(path, prefixes[i]))
            return true;
    return false;
}

static void apply_user_mmap(struct machine *machine, const struct mmap_record *mmap)
{
    struct identity identity = mmap->identity;
    struct region region = {mmap->start, mmap->end, mmap->start - mmap->offset};
    enum dso_kind kind = mmap->is_code ? DSO_BINARY : DSO_NAMELESS;
    char jit_path[sizeof "/tmp/perf--2147483648.map"];
    if (mmap->is_huge || is_anonymous(span_of(identity.path))) {
        snprintf(jit_path, sizeof jit_path, "/tmp/perf-%d.map", identity.pid);
        kind = mmap->is_code ? DSO_JIT : DSO_NAMELESS;
        identity = (struct identity){mmap->is_code ? jit_path : identity.path};
        region.bias = 0;
    } else if (strcmp(identity.path, "[vdso]") == 0) {
        /* A 32-bit process has another vdso than ours. */
        kind = mmap->start > UINT32_MAX ? DSO_BINARY : DSO_NAMELESS;
        region.bias = mmap->start;
    }
    region.is_binary = kind == DSO_BINARY && !identity.is_injected;
    region.dso = dsos_get(machine->dsos, kind, &identity);
    address_space_map(&task_of(machine, mmap->identity.pid)->space, region);
}

static void apply_mmap(struct machine *machine, struct perf_event_header header, uint64_t time_ns,
                       struct cursor *body)
{
    struct mmap_record mmap = parse_mmap(header, body);
    mmap.identity.mapped_ns = time_ns;
    mmap.identity.offset = mmap.offset;
    mmap.identity.size = mmap.end - mmap.start;
    unsigned mode = header.misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (mode == PERF_RECORD_MISC_KERNEL)
        apply_kernel_mmap(machine, &mmap);
    else if (mode != PERF_RECORD_MISC_GUEST_KERNEL && mode != PERF_RECORD_MISC_GUEST_USER)
        apply_user_mmap(machine, &mmap);
}

/* start size32 type16 flags16 name */
static void apply_ksymbol(struct machine *machine, struct cursor *body)
{
    uint64_t start = cursor_u64(body), end = start + cursor_u32(body);
    uint16_t type_and_flags[2];
    cursor_copy(body, type_and_flags, sizeof type_and_flags);
    struct identity identity = {cursor_text(body).data};
    if (type_and_flags[1] & KSYMBOL_UNREGISTER)
        unmap_kernel(machine, start, end);
    else
        map_kernel(machine, DSO_KERNEL_FUNCTION, &identity, start, end);
}

static void count_lost(uint64_t *total, uint64_t count)
{
    if (__builtin_add_overflow(*total, count, total))
        *total = UINT64_MAX;
}

bool machine_apply(struct machine *machine, const struct timed_record *timed, struct error *err)
{
    struct perf_event_header header = record_header(timed->record.bytes);
    struct cursor body = record_body(timed->record.bytes);
    switch (header.type) {
    case PERF_RECORD_COMM:
        apply_comm(machine, header.misc, &body);
        break;
    case PERF_RECORD_FORK:
        apply_fork(machine, header.misc, &body);
        break;
    case PERF_RECORD_EXIT:
        apply_exit(machine, &body);
        break;
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
        apply_mmap(machine, header, timed->time_ns, &body);
        break;
    case RECORD_KSYMBOL:
        apply_ksymbol(machine, &body);
        break;
    case PERF_RECORD_LOST: /* id count */
        cursor_u64(&body);
        count_lost(&machine->lost_in_buffers, cursor_u64(&body));
        break;
    case PERF_RECORD_LOST_SAMPLES: /* count; perf ends with these, untimed, to repeat the above */
        if (!(header.misc & MISC_LOST_BY_FILTER))
            count_lost(timed->time_ns ? &machine->lost_in_hardware : &machine->lost_in_summary,
                       cursor_u64(&body));
        break;
    default:
        break;
    }
    return !body.overran || fail(err, "a record of type %u is too short", header.type);
}

struct thread_view machine_view(struct machine *machine, int32_t pid, int32_t tid)
{
    struct task *thread = task_of(machine, tid);
    if (!thread->comm) {
        char comm[sizeof ":-2147483648"];
        snprintf(comm, sizeof comm, ":%d", tid);
        thread->comm = profile_string(machine->profile, span_of(comm));
    }
    const char *comm = thread->comm;
    return (struct thread_view){comm, task_of(machine, pid)->space, machine->kernel};
}

uint64_t machine_lost_events(const struct machine *machine)
{
    uint64_t total = MAX(machine->lost_in_buffers, machine->lost_in_summary);
    count_lost(&total, machine->lost_in_hardware);
    return total;
}
