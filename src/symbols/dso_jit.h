/* symbols/dso_jit.h: what the dsos of generated code add to dso.h.
 * A DSO_JIT is a process's jitdump, or else its memory, which its map names. */
#ifndef SYMBOLS_DSO_JIT_H
#define SYMBOLS_DSO_JIT_H

#include "symbols/dso.h"
#include "symbols/jit/jitdump.h"

bool dso_is_binary(const struct dso *dso);
bool dso_is_jitdump(const struct dso *dso);

/* Both read the dso's file, if that is yet to be done. A dump that cannot be read is empty. */
const struct jitdump *dso_jitdump(struct dso *dso);
bool dso_has_jit_names(struct dso *dso);

#endif
