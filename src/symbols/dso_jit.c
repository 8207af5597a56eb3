#include "symbols/dso_jit.h"

#include "profile/naming.h"
#include "symbols/dso_state.h"
#include "symbols/jit/jit_files.h"
#include "symbols/search.h"

bool dso_is_binary(const struct dso *dso)
{
    return dso->kind == DSO_BINARY;
}

bool dso_is_jitdump(const struct dso *dso)
{
    return dso->kind == DSO_JIT && is_jitdump(span_of(dso->identity.path));
}

void dso_load_jit_names(struct dso *dso)
{
    const struct provenance *provenance = dso->set->provenance;
    struct buffer path = {0};
    if (!dso_is_jitdump(dso)) {
        if (jit_find_map(provenance, dso->identity.pid, &path))
            jit_map_load(&dso->jit_map, buffer_text(&path));
    } else if (!jit_find_dump(provenance, &dso->identity, &path) ||
               !jitdump_load(buffer_text(&path), has_monotonic_clock(provenance), &dso->jitdump,
                             &dso->jit_map)) {
        dso->problem = search_missing;
    }
    buffer_release(&path);
}

static void need_names(struct dso *dso)
{
    pthread_mutex_lock(dso->names_lock);
    if (!dso->names_were_sought)
        dso_load_jit_names(dso);
    dso->names_were_sought = true;
    pthread_mutex_unlock(dso->names_lock);
}

const struct jitdump *dso_jitdump(struct dso *dso)
{
    need_names(dso);
    return &dso->jitdump;
}

bool dso_has_jit_names(struct dso *dso)
{
    need_names(dso);
    return dso->jit_map.entries.count > 0;
}
