/* How to find the caller of a place in a dso. */
#include "symbols/dso_state.h"
#include "symbols/search.h"

#define PYTHON_TRAMPOLINE "py::" /* py::price:/src/shop.py */

static void lock_rules(struct dso *dso)
{
    pthread_mutex_lock(&dso->rules_lock);
    if (dso->rules_were_sought)
        return;
    dso_complete_identity(dso);
    const char *problem;
    struct elf_file *file = search_binary(dso->set->provenance, &dso->identity, &problem);
    dso->rules = file ? rules_new(file, dso->set->provenance, &dso->identity) : NULL;
    dso->rules_were_sought = true;
}

void dso_unlock_code(struct dso *dso)
{
    pthread_mutex_unlock(&dso->rules_lock);
    memory_check_errno();
}

/* A recording has no copy of generated code, so only its name tells what it is. */
static const struct rule *jit_rule(struct dso *dso, uint64_t place)
{
    frame_id id = dso_frames(dso, place, false, true)->ids[0];
    return span_starts_with(span_of(profile_frame_at(dso->set->profile, id).name),
                            PYTHON_TRAMPOLINE)
               ? &trampoline_rule
               : &no_rule;
}

const struct rule *dso_rule(struct dso *dso, const struct architecture *architecture,
                            uint64_t place)
{
    if (dso->kind != DSO_BINARY)
        return dso->kind == DSO_JIT ? jit_rule(dso, place) : &no_rule;
    lock_rules(dso);
    const struct rule *rule = dso->rules ? rules_find(dso->rules, architecture, place) : &no_rule;
    dso_unlock_code(dso);
    return rule;
}

struct code *dso_lock_code(struct dso *dso, const struct architecture *architecture)
{
    if (dso->kind != DSO_BINARY)
        return NULL;
    lock_rules(dso);
    if (dso->rules && !dso->code)
        dso->code = code_new(dso->rules, architecture);
    struct code *code = dso->code;
    if (!code)
        dso_unlock_code(dso);
    return code;
}
