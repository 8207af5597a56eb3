/* write/page/label.h: the part of a long name to show where the whole does not fit. */
#ifndef WRITE_PAGE_LABEL_H
#define WRITE_PAGE_LABEL_H

#include "base/buffer.h"

/*     void com.sun.Attr.attribTree(com.sun.JCTree)       Attr.attribTree
 *     cmd/compile/internal/ssa.Compile                   ssa.Compile
 *     JS:*checkBlock /srv/app/tsc.js:70377:37            JS:*checkBlock
 *
 * The label lasts until `scratch` changes. */
struct span label_of(struct span name, struct buffer *scratch);

#endif
