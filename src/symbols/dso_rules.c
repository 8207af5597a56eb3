/* How to find the caller of a place in a dso. */
#include "symbols/dso_state.h"
#include "symbols/search.h"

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

/* A recording has no copy of generated code, so only its name tells what that is. And Go's rules
 * are false where it has changed stacks, or is at the top of one. */
static const struct rule *rule_by_name(struct dso *dso, uint64_t place,
                                       const struct rule *otherwise)
{
    static const char *const go_roots[] = {"runtime.goexit",    "runtime.systemstack",
                                           "runtime.morestack", "runtime.mcall",
                                           "runtime.mstart",    "runtime.asmcgocall"};
    const struct frame_list *list = dso_frames(dso, place, false, true);
    struct span name =
        span_of(profile_frame_at(dso->set->profile, list->ids[list->count - 1]).name);
    span_drop_suffix(&name, ".abi0");
    for (size_t i = 0; i < COUNT_OF(go_roots); i++)
        if (span_is(name, go_roots[i]))
            return &outermost_rule;
    return span_starts_with(name, "py::") ? &trampoline_rule : otherwise;
}

const struct rule *dso_rule(struct dso *dso, const struct architecture *architecture,
                            uint64_t place)
{
    if (dso->kind != DSO_BINARY)
        return dso->kind == DSO_JIT ? rule_by_name(dso, place, &no_rule) : &no_rule;
    lock_rules(dso);
    const struct rule *rule = dso->rules ? rules_find(dso->rules, architecture, place) : &no_rule;
    bool is_go = dso->rules && rules_are_of_go(dso->rules);
    dso_unlock_code(dso);
    return is_go ? rule_by_name(dso, place, rule) : rule;
}

bool dso_may_hold_code(const struct dso *dso)
{
    return dso->kind != DSO_NAMELESS;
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
