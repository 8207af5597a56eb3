/* Why the kernel refuses to let a process be recorded. perf's own message lists every cause. */
#include <errno.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/buffer.h"
#include "record/perf.h"

#define MOST_PARANOID 2 /* that lets users record their own code; Debian and Ubuntu add 3 and 4 */
#define MOST_SETTING_BYTES 4096

/* The errno of the plainest event that there is, or 0. */
static int try_event(pid_t process)
{
    struct perf_event_attr event = {PERF_TYPE_SOFTWARE,      sizeof event,
                                    PERF_COUNT_SW_CPU_CLOCK, .disabled = 1,
                                    .exclude_kernel = 1,     .exclude_hv = 1};
    int fd = (int)syscall(SYS_perf_event_open, &event, process, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0)
        return errno;
    close(fd);
    return 0;
}

static long paranoia(void)
{
    struct buffer text = {0};
    read_regular("/proc/sys/kernel/perf_event_paranoid", MOST_SETTING_BYTES, &text);
    long level = strtol(buffer_text(&text), NULL, 10);
    buffer_release(&text);
    return level;
}

static bool fail_for_process(pid_t process, struct error *err)
{
    char path[sizeof "/proc/-2147483648"];
    struct stat status;
    snprintf(path, sizeof path, "/proc/%d", process);
    if (stat(path, &status) == 0 && status.st_uid != geteuid())
        return fail(err, "process %d belongs to another user; run this as that user, or with sudo",
                    process);
    return fail(err,
                "process %d has rights that this one lacks, or has shut itself to debuggers; run "
                "this with sudo or, in a container, add --cap-add PERFMON",
                process);
}

/* A process whose first thread has ended can still be recorded, so ESRCH is no refusal. */
bool perf_check_permission(pid_t process, struct error *err)
{
    int problem = try_event(0);
    if (problem == EACCES && paranoia() > MOST_PARANOID)
        return fail(err,
                    "kernel.perf_event_paranoid is %ld, which forbids recording; run `sudo sysctl "
                    "kernel.perf_event_paranoid=1`, or 2 to leave the kernel's code out",
                    paranoia());
    if (problem == EACCES || problem == EPERM)
        return fail(err, "a container or a security policy forbids recording; with Docker, add "
                         "--cap-add PERFMON");
    if (problem)
        return fail(err, "this kernel cannot record: perf_event_open: %s", strerror(problem));
    problem = try_event(process);
    return (problem != EACCES && problem != EPERM) || fail_for_process(process, err);
}
