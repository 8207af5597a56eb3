/* A threaded program: two workers that compute, and a logger that writes a byte at a time. */
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

static long rounds = 1500;

__attribute__((noinline)) static unsigned checksum(unsigned sum)
{
    for (unsigned i = 0; i < 100000; i++)
        sum = (sum << 5) + sum + (sum >> 27) + i;
    return sum;
}

static void *work(void *name)
{
    prctl(PR_SET_NAME, name);
    volatile unsigned sum = 0;
    for (long i = 0; i < rounds; i++)
        sum = checksum(sum);
    return NULL;
}

__attribute__((noinline)) static int log_line(int fd, const char *line)
{
    while (*line)
        if (write(fd, line++, 1) != 1)
            return -1;
    return 0;
}

static void *keep_log(void *name)
{
    prctl(PR_SET_NAME, name);
    int fd = open("/dev/null", O_WRONLY);
    for (long i = 0; i < rounds * 100 && log_line(fd, "one more job is done\n") == 0; i++)
        ;
    close(fd);
    return NULL;
}

int main(int argc, char **argv)
{
    rounds = argc > 1 ? strtol(argv[1], NULL, 10) : rounds;
    pthread_t threads[3];
    pthread_create(&threads[0], NULL, work, "worker-1");
    pthread_create(&threads[1], NULL, work, "worker-2");
    pthread_create(&threads[2], NULL, keep_log, "logger");
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    return 0;
}
