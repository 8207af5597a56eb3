#include "query/stable_name.h"

#include "base/memory.h"

const char *const stable_name_rewrites[] = {
    /* [perf-123.map], jitted-123-45.so, jit-123.dump */
    "\\b(perf|jitted|jit)-\\d+(?:-\\d+)?(\\.map|\\.so|\\.dump)\\b=>$1$2",
    /* 0x7f1304049aa8, where a tool had no symbol */
    "^0x[0-9a-f]+$=>[unknown]",

    /* JS:serve /src/app.js:42:15 and py::serve:/src/app.py, which another checkout would rename,
     * and the first also any edit further up the file */
    "^(?|(JS:.*? )(?:file://)?|(py::[^:]*:))/.*/=>$1",
    "^(JS:.*?)(?::\\d+){1,2}(?=$|_\\[)=>$1",

    /* The JVM numbers its classes as it makes them: Orders$$Lambda$22/0x00007f1304007ae0.apply,
     * LambdaForm$MH/0x00007f1304005000.invoke, $Proxy12.get, GeneratedMethodAccessor3.invoke */
    "(\\$\\$Lambda|LambdaForm\\$[A-Z]+)(?:\\$\\d+)?(?:[/.+](?:0x[0-9a-f]+|\\d+))?=>$1",
    "(\\$Proxy|Generated\\w+Accessor)\\d+=>$1",
    /* Folded stacks may mark a method as interpreted, compiled or inlined: Orders.serve_[j] */
    "_\\[[01ij]\\]$=>",
};

const size_t stable_name_rewrite_count = COUNT_OF(stable_name_rewrites);
