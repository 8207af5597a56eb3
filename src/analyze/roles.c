#include "analyze/roles.h"

static bool is_entry(const char *name)
{
    // clang-format off
    static const char *const entries[] = {
        /* glibc, its dynamic linker, musl and bionic */
        "main", "_start", "__libc_start_main", "__libc_start_main_impl", "__libc_start_call_main",
        "start_thread", "thread_start", "clone", "clone3", "__clone", "__clone3", "__GI___clone",
        "__GI___clone3", "_dl_start", "_dl_start_user", "libc_start_main_stage2", "__start_thread",
        "__libc_init",
        /* Where libraries that may keep no frame pointers begin their threads */
        "execute_native_thread_routine", "gomp_thread_start", "g_thread_proxy",
        "std::sys::unix::thread::Thread::new::thread_start",
        "std::sys::pal::unix::thread::Thread::new::thread_start",
        /* Coroutines have stacks of their own. */
        "__start_context", "__startcontext", "make_fcontext",
        /* Goroutines, and the stack of Go's scheduler */
        "runtime.goexit", "runtime.goexit.abi0", "runtime.mstart", "runtime.mstart.abi0",
        "runtime.rt0_go", "runtime.rt0_go.abi0", "runtime.mcall", "runtime.morestack",
        "runtime.morestack.abi0", "runtime.systemstack", "runtime.systemstack.abi0",
        "runtime.asmcgocall", "runtime.asmcgocall.abi0",
    };
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (name[0] == entries[i][0] && strcmp(name, entries[i]) == 0)
            return true;
    return false;
}

static bool is_in_any(const struct frame *frame, const char *const *libraries, size_t count)
{
    struct span name = span_basename(span_of(frame_dso(frame)));
    for (size_t i = 0; i < count; i++)
        if (span_starts_with(name, libraries[i]))
            return true;
    return false;
}

bool is_in_c_library(const struct frame *frame)
{
    static const char *const libraries[] = {"libc.so", "libc-", "libpthread", "ld-"};
    return is_in_any(frame, libraries, COUNT_OF(libraries));
}

static bool is_in_thread_library(const struct frame *frame)
{
    static const char *const libraries[] = {"libstdc++", "libgomp", "libomp", "libtbb"};
    return is_in_c_library(frame) || is_in_any(frame, libraries, COUNT_OF(libraries));
}

static unsigned roles_of_unknown(const struct frame *frame)
{
    if (!frame->mapping)
        return ROLE_WILD;
    if (is_in_thread_library(frame))
        return ROLE_THREAD_LIBRARY | ROLE_MAY_START;
    bool is_program = !(frame->flags & FRAME_JIT) && !strstr(frame->mapping->path, ".so");
    return is_program ? ROLE_MAY_START : 0;
}

static unsigned roles_of(const struct frame *frame)
{
    unsigned flags = frame->flags;
    return (flags & FRAME_UNKNOWN ? ROLE_UNKNOWN | roles_of_unknown(frame) : 0) |
           (is_entry(frame->name) ? ROLE_ENTRY : 0) | (flags & FRAME_KERNEL ? ROLE_KERNEL : 0) |
           (flags & FRAME_JIT ? ROLE_JIT : 0) |
           (flags & (FRAME_INLINED | FRAME_PUT_BACK) ? ROLE_ADDED : 0) |
           (frame->mapping && frame->mapping->is_missing ? ROLE_MISSING : 0);
}

struct roles roles_find(const struct profile *profile)
{
    struct roles roles = {NEW(struct frame_role, profile->frames.count)};
    struct language_finder *finder = language_finder_new();
    for (size_t i = 0; i < profile->frames.count; i++) {
        const struct frame *frame = &profile->frames.items[i];
        struct frame_language found = language_finder_ask(finder, frame);
        unsigned language = found.language ? 1U << (found.language - languages) : 0;
        roles.of[i] = (struct frame_role){
            (uint16_t)(roles_of(frame) | (found.is_own ? ROLE_OWN : 0)), (uint16_t)language};
        roles.languages |= language;
        roles.own_languages |= found.is_own ? language : 0;
    }
    language_finder_free(finder);
    return roles;
}
