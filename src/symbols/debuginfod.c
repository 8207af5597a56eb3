#include "symbols/debuginfod.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <pthread.h>
#include <unistd.h>

#include "base/buffer.h"

struct debuginfod {
    pthread_mutex_t lock;
    bool was_loaded;
    debuginfod_client *session; /* NULL if the library could not be loaded */
    __typeof__(debuginfod_end) *end;
    __typeof__(debuginfod_find_executable) *find_executable;
    __typeof__(debuginfod_find_debuginfo) *find_debuginfo;
    __typeof__(debuginfod_find_source) *find_source;
    int failure; /* an errno */
};

bool debuginfod_has_servers(void)
{
    return span_trim(span_of(getenv(DEBUGINFOD_URLS_ENV_VAR))).size > 0;
}

struct debuginfod *debuginfod_new(void)
{
    struct debuginfod *client = NEW(struct debuginfod, 1);
    pthread_mutex_init(&client->lock, NULL);
    return client;
}

void debuginfod_free(struct debuginfod *client)
{
    if (!client)
        return;
    if (client->session)
        client->end(client->session);
    pthread_mutex_destroy(&client->lock);
    free(client);
}

void debuginfod_warn(const struct debuginfod *client, struct notes *notes)
{
    if (!client)
        return;
    if (!debuginfod_has_servers())
        notes_add(notes, "warning: --debuginfod fetches nothing, since " DEBUGINFOD_URLS_ENV_VAR
                         " names no server");
    else if (client->was_loaded && !client->session)
        notes_add(notes, "warning: --debuginfod fetches nothing, since " DEBUGINFOD_SONAME
                         " cannot be loaded; install libdebuginfod");
    else if (client->failure)
        notes_add(notes,
                  "warning: some files could not be fetched from " DEBUGINFOD_URLS_ENV_VAR ": %s",
                  strerror(client->failure));
}

static void load(struct debuginfod *client)
{
    client->was_loaded = true;
    void *library = dlopen(DEBUGINFOD_SONAME, RTLD_NOW);
    if (!library)
        return;
    __typeof__(debuginfod_begin) *begin = dlsym(library, "debuginfod_begin");
    client->end = dlsym(library, "debuginfod_end");
    client->find_executable = dlsym(library, "debuginfod_find_executable");
    client->find_debuginfo = dlsym(library, "debuginfod_find_debuginfo");
    client->find_source = dlsym(library, "debuginfod_find_source");
    if (begin && client->end && client->find_executable && client->find_debuginfo &&
        client->find_source)
        client->session = begin();
}

/* Returns a descriptor, or a negative errno. A size of 0 says that the id is in hex. */
static int request(const struct debuginfod *client, enum fetched_kind kind, const char *build_id,
                   const char *source, char **path)
{
    const unsigned char *id = (const unsigned char *)build_id;
    return kind == FETCH_BINARY       ? client->find_executable(client->session, id, 0, path)
           : kind == FETCH_DEBUG_FILE ? client->find_debuginfo(client->session, id, 0, path)
                                      : client->find_source(client->session, id, 0, source, path);
}

char *debuginfod_fetch(struct debuginfod *client, enum fetched_kind kind, const char *build_id,
                       const char *source)
{
    /* A saved profile may say anything, and the id becomes part of a path in the cache. */
    if (!client || !debuginfod_has_servers() || !*build_id ||
        build_id[strspn(build_id, "0123456789abcdef")] || (source && source[0] != '/'))
        return NULL;
    pthread_mutex_lock(&client->lock);
    if (!client->was_loaded)
        load(client);
    char *path = NULL;
    /* A server that has let one request time out would do so for each of them. */
    int result = client->session && client->failure != ETIME
                     ? request(client, kind, build_id, source, &path)
                     : -ENOENT;
    if (result >= 0)
        close(result);
    else if (result != -ENOENT)
        client->failure = -result;
    pthread_mutex_unlock(&client->lock);
    return path;
}
