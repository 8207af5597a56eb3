#include "read/perf_data/repair.h"

/* What has been learnt of one location. */
struct lesson {
    enum { NOT_ASKED, MAY_HAVE_FRAME, LACKS_FRAME } framing;
    location_id callee; /* of a return address, if it is the same in every process */
};

/* A function that a call may have led to. */
struct suspect {
    struct dso *dso;
    const struct routine *routine;
};

/* The search for all of those. */
struct inquiry {
    struct repairer *repairer;
    const struct address_space *space;
    bool uses_space;
};

static struct lesson *lesson_of(struct repairer *repairer, location_id id)
{
    while (repairer->lessons.count <= id)
        ARRAY_PUSH(repairer->lessons, (struct lesson){NOT_ASKED, NO_LOCATION});
    return &repairer->lessons.items[id];
}

static bool lacks_frame(struct repairer *repairer, location_id id)
{
    struct lesson *lesson = lesson_of(repairer, id);
    if (lesson->framing == NOT_ASKED) {
        struct location at = repairer->locations->all.items[id];
        struct code *code = dso_lock_code(at.dso, repairer->architecture);
        bool lacks = code && code_lacks_frame(code, at.place, at.kind == LOCATION_RETURN);
        if (code)
            dso_unlock_code(at.dso);
        lesson->framing = lacks ? LACKS_FRAME : MAY_HAVE_FRAME;
    }
    return lesson->framing == LACKS_FRAME;
}

/* These three add suspects, and return false if there may be others that they cannot name. */

static bool suspect_address(struct repairer *repairer, struct dso *dso, uint64_t address)
{
    struct suspect suspect = {dso,
                              code_routine(dso_lock_code(dso, repairer->architecture), address)};
    dso_unlock_code(dso);
    for (size_t i = 0; i < repairer->suspects.count; i++)
        if (repairer->suspects.items[i].routine == suspect.routine)
            return true;
    if (suspect.routine)
        ARRAY_PUSH(repairer->suspects, suspect);
    return suspect.routine != NULL;
}

/* A recording does not tell which definition the dynamic linker chose, so all of them count. */
static bool suspect_symbol(struct inquiry *inquiry, const char *symbol)
{
    struct repairer *repairer = inquiry->repairer;
    bool is_defined = false;
    inquiry->uses_space = true;
    for (const struct region *region = address_space_next(inquiry->space, 0); region;
         region = address_space_next(inquiry->space, region->end)) {
        struct code *code =
            region->is_binary ? dso_lock_code(region->dso, repairer->architecture) : NULL;
        if (!code)
            continue;
        uint64_t address;
        bool defines = code_find_export(code, symbol, &address);
        dso_unlock_code(region->dso);
        if (defines && !suspect_address(repairer, region->dso, address))
            return false;
        is_defined |= defines;
    }
    return is_defined;
}

static bool suspect_destination(struct inquiry *inquiry, struct dso *dso,
                                struct destination destination)
{
    return destination.symbol ? suspect_symbol(inquiry, destination.symbol)
                              : destination.address &&
                                    suspect_address(inquiry->repairer, dso, destination.address);
}

/* Its calls may all be in a cold part. */
static bool can_be_hidden(const struct routine *routine)
{
    return routine->sets_frame && (routine->makes_calls || routine->exit_count);
}

/* Of all the functions that the call leads to, at once or by tail calls, the only one that can have
 * a frame while another runs; or NULL. */
static const struct suspect *find_callee(struct inquiry *inquiry, struct location call)
{
    struct repairer *repairer = inquiry->repairer;
    struct code *code = dso_lock_code(call.dso, repairer->architecture);
    if (!code)
        return NULL;
    struct destination first = code_call_before(code, call.place);
    dso_unlock_code(call.dso);

    size_t found = SIZE_MAX;
    repairer->suspects.count = 0;
    if (!suspect_destination(inquiry, call.dso, first))
        return NULL;
    for (size_t i = 0; i < repairer->suspects.count; i++) {
        struct suspect suspect = repairer->suspects.items[i];
        if (can_be_hidden(suspect.routine) && found != SIZE_MAX)
            return NULL;
        found = can_be_hidden(suspect.routine) ? i : found;
        for (size_t k = 0; k < suspect.routine->exit_count; k++)
            if (!suspect_destination(inquiry, suspect.dso, suspect.routine->exits[k]))
                return NULL;
    }
    return found != SIZE_MAX ? &repairer->suspects.items[found] : NULL;
}

static location_id callee_of(struct repairer *repairer, const struct address_space *space,
                             location_id call)
{
    struct lesson *lesson = lesson_of(repairer, call);
    if (lesson->callee != NO_LOCATION)
        return lesson->callee;
    const uint64_t key[] = {space->linkage, call};
    const struct interned *known = interner_find(&repairer->by_linkage, key, sizeof key);
    if (known)
        return known->value;

    struct inquiry inquiry = {repairer, space};
    const struct suspect *callee = find_callee(&inquiry, repairer->locations->all.items[call]);
    location_id id = locations_intern(repairer->locations, callee ? callee->dso : repairer->nowhere,
                                      callee ? callee->routine->offset : 0, LOCATION_PUT_BACK);
    if (inquiry.uses_space)
        return interner_put(&repairer->by_linkage, key, sizeof key, NULL)->value = id;
    return lesson->callee = id;
}

location_id repairer_find(struct repairer *repairer, const struct address_space *space,
                          location_id inner, location_id outer)
{
    /* What leads out of the code was no frame pointer. */
    return repairer->architecture && dso_may_hold_code(repairer->locations->all.items[outer].dso) &&
                   lacks_frame(repairer, inner)
               ? callee_of(repairer, space, outer)
               : NO_LOCATION;
}

void repairer_release(struct repairer *repairer)
{
    interner_release(&repairer->by_linkage);
    free(repairer->lessons.items);
    free(repairer->suspects.items);
}
