// C++ names: templates, operators, an anonymous namespace, a lambda and an inlined method.
#include "burn.h"

namespace loom
{
template <typename Thread> struct Shuttle {
    APART void operator()(Thread)
    {
        BURN();
    }
    __attribute__((always_inline)) void pass()
    {
        (*this)(Thread());
        STAY();
    }
};
} // namespace loom

namespace
{
APART void weave(int rows)
{
    auto row = [rows]() APART {
        loom::Shuttle<long>().pass();
        __asm__ volatile("" ::"r"(rows));
    };
    row();
    STAY();
}
} // namespace

int main(int argc, char **)
{
    weave(argc);
    return 0;
}
