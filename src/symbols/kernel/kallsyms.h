/* symbols/kernel/kallsyms.h: the names of the kernel's functions and of its modules'.
 * A list is used only if it is from the kernel and the boot that were recorded.
 * Not safe for concurrent use. */
#ifndef SYMBOLS_KERNEL_KALLSYMS_H
#define SYMBOLS_KERNEL_KALLSYMS_H

#include "base/notes.h"
#include "symbols/identity.h"

/* The recorded kernel. */
struct kernel_identity {
    struct build_id build_id;
    const char *anchor;      /* a symbol, usually _text, or NULL; */
    uint64_t anchor_address; /* and where it was, which changes with each boot */
};

struct kallsyms;

/* Never NULL. The arguments must outlive it. */
struct kallsyms *kallsyms_open(const struct provenance *provenance,
                               const struct kernel_identity *kernel);

/* Adds a warning if no list could be used. NULL is fine. */
void kallsyms_close(struct kallsyms *kallsyms, struct notes *notes);

/* The symbol at an address in the kernel itself (`module` is NULL) or in a module, such as
 * "[ext4]". NULL if there is none. */
const char *kallsyms_find(struct kallsyms *kallsyms, const char *module, uint64_t address);

/* False if the module's names would come from this kernel, and it has another build of it. */
bool kallsyms_has_module(const struct kallsyms *kallsyms, const char *module,
                         const struct build_id *id);

#endif
