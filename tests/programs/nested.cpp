// Functions that g++ inlines and gives no linkage name, and two overloads that it keeps.
#include "burn.h"

#define INLINED __attribute__((always_inline))

namespace loom
{
extern "C" INLINED inline void in_c()
{
    BURN();
}

namespace
{
struct Parser {
    INLINED void run()
    {
        BURN();
    }
};

template <class T> struct Printer {
    INLINED void run(const Parser &, T *) const
    {
        BURN();
    }
};
} // namespace
} // namespace loom

__attribute__((always_inline)) static inline void weave(int count)
{
    auto first = [](unsigned long) INLINED { BURN(); };
    auto second = []() INLINED { BURN(); };
    second();
    first(count);
}

APART void scale(int)
{
    BURN();
}

APART void scale(const loom::Parser *)
{
    BURN();
    BURN();
}

int main(int argc, char **)
{
    loom::in_c();
    loom::Parser parser;
    parser.run();
    loom::Printer<long>().run(parser, nullptr);
    weave(argc);
    scale(argc);
    scale(&parser);
}
