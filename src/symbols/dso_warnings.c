/* What to tell the user of the dsos that could not name their frames, and what would cure that. */
#include "profile/naming.h"
#include "symbols/dso_jit.h"
#include "symbols/dso_state.h"
#include "symbols/jit/jit_files.h"
#include "symbols/search.h"

#define MAX_WARNINGS 10
#define LISTED_FILES 3

static bool could_fetch(const struct dsos *dsos)
{
    return !dsos->provenance->debuginfod && debuginfod_has_servers();
}

/* Whether the process of a jitdump has a map too, or that of a map a jitdump. */
static bool has_counterpart(const struct dso *dso)
{
    for (size_t i = 0; i < dso->set->all.count; i++) {
        const struct dso *other = dso->set->all.items[i];
        if (other->jit_map.entries.count && other->identity.pid == dso->identity.pid &&
            dso_is_jitdump(other) != dso_is_jitdump(dso))
            return true;
    }
    return false;
}

static void append_cure(struct buffer *text, const struct dso *dso)
{
    const char *symfs = dso->set->provenance->symfs, *path = dso->identity.path;
    bool can_be_copied = dso->problem == search_missing || dso->problem == search_replaced ||
                         dso->problem == search_only_on_host;
    if (dso->problem == search_doubtful)
        buffer_add(text, "; if it has not been, give --symfs /");
    else if (can_be_copied && symfs)
        buffer_printf(text, "; put the file that was recorded at %s%s", symfs, path);
    else if (can_be_copied)
        buffer_add(text, "; --symfs DIR looks for the file that was recorded under DIR");
    if (can_be_copied && dso->identity.build_id.size && could_fetch(dso->set))
        buffer_add(text, ", or --debuginfod may fetch it");
}

static void describe_ambiguity(struct buffer *text, const struct dso *dso)
{
    if (dso_is_jitdump(dso))
        buffer_add(text, dso->identity.path);
    else
        buffer_printf(text, JIT_MAP_PATH, dso->identity.pid);
    buffer_add(text, " gives some addresses to several functions, and no time tells which ran, so "
                     "those frames are " AMBIGUOUS_NAME);
    bool has_clock = has_monotonic_clock(dso->set->provenance);
    if (!dso_is_jitdump(dso) && !has_counterpart(dso))
        buffer_printf(text, "; have the runtime write a jitdump (node --perf-prof)%s",
                      has_clock ? "" : ", and record with -k mono");
    else if (!has_clock)
        buffer_add(text, "; record with -k mono");
}

static void describe(struct buffer *text, const struct dso *dso)
{
    if (dso->problem) {
        buffer_printf(text, "%s %s, so its frames have no names", dso->identity.path, dso->problem);
        append_cure(text, dso);
    } else if (dso->has_ambiguous_places) {
        describe_ambiguity(text, dso);
    } else if (dso->jitdump.is_cut && !has_counterpart(dso)) {
        buffer_printf(text,
                      "%s is cut short, so the latest code has no names or older ones; a runtime "
                      "may finish it only when it exits by itself",
                      dso->identity.path);
    }
}

static void suggest_debuginfod(const struct dsos *dsos, struct notes *notes)
{
    struct buffer files = {0};
    size_t count = 0;
    for (size_t i = 0; i < dsos->all.count; i++) {
        const struct dso *dso = dsos->all.items[i];
        if (dso->wants_debug_file && could_fetch(dsos) && ++count <= LISTED_FILES)
            buffer_printf(&files, "%s%s", files.size ? ", " : "",
                          span_basename(span_of(dso->name)).data);
    }
    if (count > LISTED_FILES)
        buffer_printf(&files, " and %zu more", count - LISTED_FILES);
    if (count)
        notes_add(notes, "note: frames in %s lack names or lines; --debuginfod may fetch them",
                  buffer_text(&files));
    buffer_release(&files);
}

void dsos_warn(const struct dsos *dsos, struct notes *notes)
{
    struct buffer text = {0};
    size_t count = 0;
    for (size_t i = 0; i < dsos->all.count; i++, text.size = 0) {
        describe(&text, dsos->all.items[i]);
        if (text.size && ++count <= MAX_WARNINGS)
            notes_add(notes, "warning: %s", buffer_text(&text));
    }
    if (count > MAX_WARNINGS)
        notes_add(notes, "warning: %zu more files could not give names", count - MAX_WARNINGS);
    buffer_release(&text);
    suggest_debuginfod(dsos, notes);
}
