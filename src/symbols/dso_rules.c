/* How to find the caller of a place in a dso. */
#include "symbols/dso_state.h"
#include "symbols/search.h"

const struct rule *dso_rule(struct dso *dso, const struct architecture *architecture,
                            uint64_t place)
{
    if (dso->kind != DSO_BINARY)
        return &no_rule;
    pthread_mutex_lock(&dso->rules_lock);
    if (!dso->rules_were_sought) {
        dso_complete_identity(dso);
        const char *problem;
        struct elf_file *file = search_binary(dso->set->provenance, &dso->identity, &problem);
        dso->rules = file ? rules_new(file, dso->set->provenance, &dso->identity) : NULL;
        dso->rules_were_sought = true;
    }
    const struct rule *rule = dso->rules ? rules_find(dso->rules, architecture, place) : &no_rule;
    pthread_mutex_unlock(&dso->rules_lock);
    memory_check_errno();
    return rule;
}
