/* Spends its time in a thread, a forked child, a program that the child runs, and each library
 * that it is given, which it unloads before the next. */
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "burn.h"

#ifndef IN_MAIN
#define IN_MAIN in_main
#endif

BURNER(IN_MAIN)
BURNER(in_thread)
BURNER(in_child)
BURNER(after_exec)

static void *start_thread(void *unused)
{
    prctl(PR_SET_NAME, "helper");
    in_thread();
    return unused;
}

static int call_plugin(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    void (*const *entry)(void) = library ? dlsym(library, "entry") : NULL;
    if (!entry)
        return 1;
    (*entry)();
    return dlclose(library);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "again") == 0) {
        after_exec();
        return 0;
    }
    pthread_t thread;
    pthread_create(&thread, NULL, start_thread, NULL);
    IN_MAIN();
    pthread_join(thread, NULL);
    if (fork() == 0) {
        in_child();
        execl(argv[0], argv[0], "again", NULL);
        return 1;
    }
    int failed = 0;
    for (int i = 1; i < argc; i++)
        failed |= call_plugin(argv[i]);
    wait(NULL);
    return failed;
}
