#include "base/files.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "base/interner.h"

#define READ_BYTES ((size_t)64 << 10)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct interner read_files; /* by device and inode */

static int remember(int fd)
{
    struct stat file;
    if (fd < 0) {
        memory_check_errno();
    } else if (fstat(fd, &file) == 0) {
        pthread_mutex_lock(&lock);
        interner_put(&read_files, (uint64_t[]){file.st_dev, file.st_ino}, sizeof(uint64_t[2]),
                     NULL);
        pthread_mutex_unlock(&lock);
    }
    return fd;
}

bool file_was_read(const struct stat *file)
{
    pthread_mutex_lock(&lock);
    bool found =
        interner_find(&read_files, (uint64_t[]){file->st_dev, file->st_ino}, sizeof(uint64_t[2]));
    pthread_mutex_unlock(&lock);
    return found;
}

int open_to_read(const char *path)
{
    return remember(strcmp(path, STDIN_PATH) == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                  : open(path, O_RDONLY | O_CLOEXEC));
}

int open_regular(const char *path)
{
    struct stat status;
    memory_check_errno();
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return -1;
    return remember(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

bool read_regular(const char *path, size_t most_bytes, struct buffer *out)
{
    int fd = open_regular(path);
    if (fd < 0)
        return false;
    ssize_t count;
    do {
        count = read(fd, buffer_reserve(out, READ_BYTES), READ_BYTES);
        out->size += (size_t)MAX(count, 0);
    } while (count > 0 && out->size <= most_bytes);
    close(fd);
    return count == 0;
}

int path_status(const char *path, struct stat *status)
{
    return strcmp(path, STDIN_PATH) == 0 ? fstat(STDIN_FILENO, status) : stat(path, status);
}

static int64_t nanoseconds(struct statx_timestamp time)
{
    return (int64_t)((uint64_t)time.tv_sec * NS_PER_SECOND + time.tv_nsec);
}

bool file_times_of(const char *path, struct file_times *times)
{
    bool is_stdin = strcmp(path, STDIN_PATH) == 0;
    struct statx status;
    if (statx(is_stdin ? STDIN_FILENO : AT_FDCWD, is_stdin ? "" : path,
              is_stdin ? AT_EMPTY_PATH : 0, STATX_BASIC_STATS | STATX_BTIME, &status) != 0 ||
        !S_ISREG(status.stx_mode))
        return false;
    *times = (struct file_times){status.stx_mask & STATX_BTIME ? nanoseconds(status.stx_btime) : 0,
                                 nanoseconds(status.stx_mtime),
                                 nanoseconds(status.stx_ctime),
                                 status.stx_ino,
                                 status.stx_nlink,
                                 status.stx_size};
    return true;
}

const char *temporary_directory(void)
{
    const char *directory = getenv("TMPDIR");
    return directory && *directory ? directory : "/tmp";
}
