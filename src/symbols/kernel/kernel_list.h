/* symbols/kernel/kernel_list.h: one file in the format of /proc/kallsyms.
 * The kernel is slow to write it, so it is read only as far as the addresses require. Not safe for
 * concurrent use. */
#ifndef SYMBOLS_KERNEL_KERNEL_LIST_H
#define SYMBOLS_KERNEL_KERNEL_LIST_H

#include "base/span.h"

#define LIVE_LIST "/proc/kallsyms"

struct kernel_list;

/* NULL if it cannot be opened. `is_verbatim` promises that the lines are in the kernel's order. */
struct kernel_list *kernel_list_open(const char *path, bool is_verbatim);

/* NULL is fine. */
void kernel_list_close(struct kernel_list *list);

/* Of a symbol, or 0. */
uint64_t kernel_list_address(struct kernel_list *list, const char *name);

/* The same in the running kernel, where it is looked for once; 0 also if addresses are hidden. */
uint64_t kernel_list_live_address(const char *name);

/* The symbol at an address, if it belongs to `module`, such as "[ext4]", or with NULL to the kernel
 * itself; or else NULL. It lasts as long as the list. */
const char *kernel_list_find(struct kernel_list *list, const char *module, uint64_t address);

#endif
