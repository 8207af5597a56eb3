/* base/hash.h: the one hash function, and uthash set up to use it. */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include <stdint.h>

#include "base/memory.h"

uint32_t hash_bytes(const void *bytes, size_t size);

#define HASH_FUNCTION(key, size, hash) ((hash) = hash_bytes(key, size))
#define uthash_fatal(message) memory_exhausted()
#include <uthash.h>

#endif
