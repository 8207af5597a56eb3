#include "symbols/age.h"

#include <linux/fs.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/files.h"
#include "symbols/kernel/kernel_list.h"

#define CLOCK_TOLERANCE 2000 /* clocks part by at most 1 in this, the most that NTP corrects */
#define WRITING_NS ((int64_t)NS_PER_SECOND) /* to write a file once, or to finish a recording */

/* Times since 1970. */
struct time_range {
    int64_t earliest_ns, latest_ns;
};

static int64_t clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

/* perf's own clock is the scheduler's, which only a record shows. Mapping the ring makes one. */
static int64_t measure_perf_clock_lead(void)
{
    struct perf_event_attr attr = {
        PERF_TYPE_SOFTWARE,  sizeof attr,     PERF_COUNT_SW_DUMMY, .sample_type = PERF_SAMPLE_TIME,
        .exclude_kernel = 1, .exclude_hv = 1, .mmap_data = 1,      .sample_id_all = 1};
    int fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0)
        return 0;
    size_t page = (size_t)getpagesize();
    char *ring = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    int64_t monotonic_ns = clock_ns(CLOCK_MONOTONIC), perf_ns = monotonic_ns;
    if (ring != MAP_FAILED) {
        struct perf_event_header record;
        memcpy(&record, ring + page, sizeof record);
        if (record.size > sizeof record && record.size <= page)
            memcpy(&perf_ns, ring + page + record.size - sizeof perf_ns, sizeof perf_ns);
        munmap(ring, 2 * page);
    }
    close(fd);
    return perf_ns - monotonic_ns;
}

static int64_t perf_clock_age(int64_t time_ns, int64_t doubtful_ns, int64_t *error_ns)
{
    static _Atomic int64_t lead_ns = INT64_MIN;
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC), age_ns = now_ns - time_ns;
    *error_ns = WRITING_NS + now_ns / CLOCK_TOLERANCE;
    if (llabs(doubtful_ns - (clock_ns(CLOCK_REALTIME) - age_ns)) > 2 * *error_ns)
        return age_ns;
    if (lead_ns == INT64_MIN)
        lead_ns = measure_perf_clock_lead();
    *error_ns = 0;
    return clock_ns(CLOCK_MONOTONIC) + lead_ns - time_ns;
}

/* When a time on the recording's clock was, for telling whether `doubtful_ns` came before. Without
 * perf's own note of both clocks, it is taken to be of this boot. If it is of an earlier one, the
 * end of the range still holds. */
static struct time_range wall_time_of(const struct provenance *provenance, uint64_t recorded_ns,
                                      int64_t doubtful_ns)
{
    int64_t time_ns = (int64_t)MIN(recorded_ns, INT64_MAX / 4);
    int64_t ended_ns = provenance->ended_ns ? provenance->ended_ns : INT64_MAX;
    if (time_ns && provenance->has_wall_clock)
        return (struct time_range){time_ns + provenance->wall_clock_lead_ns,
                                   time_ns + provenance->wall_clock_lead_ns};
    int64_t error_ns = 0;
    int64_t age_ns = !time_ns || !is_running_release(provenance) ? -1
                     : provenance->has_clock ? clock_ns(provenance->clock) - time_ns
                                             : perf_clock_age(time_ns, doubtful_ns, &error_ns);
    if (age_ns < -error_ns)
        return (struct time_range){0, ended_ns};
    int64_t then_ns = clock_ns(CLOCK_REALTIME) - age_ns;
    error_ns += MAX(age_ns, 0) / CLOCK_TOLERANCE;
    int64_t asleep_ns = clock_ns(CLOCK_BOOTTIME) - clock_ns(CLOCK_MONOTONIC);
    int64_t earliest_ns = then_ns - error_ns - asleep_ns;
    return (struct time_range){earliest_ns <= ended_ns ? earliest_ns : 0,
                               MIN(then_ns + error_ns, ended_ns)};
}

/* The kernel is loaded at another address by each boot, unless that is turned off or hidden. */
static bool may_be_this_boot(const struct provenance *provenance)
{
    const char *anchor = provenance->kernel_anchor;
    if (provenance->has_wall_clock || !anchor)
        return true;
    uint64_t address = kernel_list_live_address(anchor);
    return !address || address == provenance->kernel_anchor_address;
}

enum inode_match { INODE_OTHER, INODE_SAME_NUMBER, INODE_SAME };

static enum inode_match match_inode(const struct identity *identity, const char *path,
                                    const struct file_times *file)
{
    /* overlayfs may use the high bits for its own ends. */
    if (identity->inode && (uint32_t)identity->inode != (uint32_t)file->inode)
        return INODE_OTHER;

    /* A linker deletes its output first, and may be given the same number again. */
    long generation = 0;
    int fd = identity->generation ? open_regular(path) : -1;
    bool is_known = fd >= 0 && ioctl(fd, FS_IOC_GETVERSION, &generation) == 0;
    if (fd >= 0)
        close(fd);
    return !is_known                                                ? INODE_SAME_NUMBER
           : (uint32_t)generation == (uint32_t)identity->generation ? INODE_SAME
                                                                    : INODE_OTHER;
}

static bool was_written_while_perf_ran(const struct provenance *provenance,
                                       const struct file_times *file, uint64_t mapped_ns,
                                       enum inode_match inode)
{
    struct time_range mapped = wall_time_of(provenance, mapped_ns, file->written_ns);
    int64_t began_ns = provenance->began_ns, ended_ns = provenance->ended_ns;
    if (!began_ns || began_ns > mapped.latest_ns) { /* the recording's file is a copy */
        int64_t last_ns = wall_time_of(provenance, provenance->last_ns, file->written_ns).latest_ns;
        began_ns = mapped.earliest_ns ? mapped.earliest_ns : INT64_MAX;
        ended_ns = MIN(last_ns, INT64_MAX - WRITING_NS) + WRITING_NS;
    }
    return file->written_ns > (inode == INODE_OTHER ? began_ns : mapped.latest_ns) &&
           file->written_ns <= ended_ns;
}

enum file_age file_age_of(const struct provenance *provenance, const struct identity *identity,
                          const char *path)
{
    struct file_times file;
    if (provenance->symfs || identity->has_own_build_id || !file_times_of(path, &file))
        return FILE_UNCHANGED;
    enum inode_match inode = match_inode(identity, path, &file);
    if (identity->is_injected)
        return identity->build_id.size || inode != INODE_OTHER ? FILE_UNCHANGED : FILE_CHANGED;

    /* What a process had mapped before perf attached to it has no time. */
    uint64_t mapped_ns = identity->mapped_ns ? identity->mapped_ns : provenance->first_ns;
    if (identity->build_id.size)
        return was_written_while_perf_ran(provenance, &file, mapped_ns, inode) ? FILE_CHANGED
                                                                               : FILE_UNCHANGED;

    /* `cp -p` sets the time of writing, but not that of the inode's change. The latter is no sign
     * where there are more links, for perf's own cache adds one. */
    int64_t changed_ns = file.links > 1 ? file.written_ns : file.changed_ns;
    struct time_range mapped = wall_time_of(provenance, mapped_ns, changed_ns);
    if (inode == INODE_OTHER || changed_ns > mapped.latest_ns)
        return FILE_CHANGED;
    bool was_written_once =
        inode == INODE_SAME && file.born_ns && file.written_ns <= file.born_ns + WRITING_NS;
    return was_written_once || (changed_ns <= mapped.earliest_ns && may_be_this_boot(provenance))
               ? FILE_UNCHANGED
               : FILE_OF_UNKNOWN_AGE;
}

bool started_in_time(const struct provenance *provenance, uint64_t since_boot_ns)
{
    int64_t boot_ns = clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_BOOTTIME);
    int64_t started_ns = boot_ns + (int64_t)since_boot_ns;
    return is_running_release(provenance) &&
           started_ns <= wall_time_of(provenance, provenance->last_ns, started_ns).latest_ns;
}

int64_t latest_wall_time_of(uint64_t recorded_ns)
{
    int64_t time_ns = (int64_t)MIN(recorded_ns, INT64_MAX / 4), now_ns = clock_ns(CLOCK_REALTIME),
            error_ns;
    int64_t guess_ns = now_ns - (clock_ns(CLOCK_MONOTONIC) - time_ns);
    int64_t age_ns = perf_clock_age(time_ns, guess_ns, &error_ns);
    return age_ns < 0 ? INT64_MAX : now_ns - age_ns + age_ns / CLOCK_TOLERANCE + error_ns;
}
