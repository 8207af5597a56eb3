#include "query/stable_name.h"

#include "base/memory.h"

#define CLONE                                                                                      \
    "(?:\\.(?:constprop|isra|part|cold|clone|lto_priv|llvm|__uniq|specialized)\\.\\d+"             \
    "|\\.cold|\\.localalias)+"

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

const char *const tier_rewrites[] = {
    /* JS:*serve, and from older V8 LazyCompile:*serve, Function:^serve and so on */
    ("^(?:(?:JS|LazyCompile|Function|Script|Eval):[*^~+]'?|(?:InterpretedFunction|LazyCompile):)=>"
     "JS:"),
    /* void [Shop] Cart::Add(int32)[OptimizedTier1], from .NET */
    "(?<=\\))\\[(?:\\w*(?:Tier|JIT|Jitted)\\w*|Optimized)\\]=>",
};

const size_t tier_rewrite_count = COUNT_OF(tier_rewrites);

const char *const clone_rewrites[] = {
    /* parse(char*) [clone .isra.0], quarry::sift (.llvm.81), parse.constprop.0.cold */
    (" (?:\\[clone " CLONE "\\]|\\(" CLONE "\\))=>"),
    ("(?<=\\w)" CLONE "(?=$|[ @+]|_\\[)=>"),
};

const size_t clone_rewrite_count = COUNT_OF(clone_rewrites);
