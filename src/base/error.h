/* base/error.h: the one way that a failure travels.
 * A call that can fail takes `struct error *err` last and returns false or NULL. The code that
 * finds the fault words it; callers put the place in front. Only the cli stage prints it. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

struct error {
    char message[2048];
};

void error_set(struct error *err, const char *format, ...) PRINTF_LIKE(2);
void error_prefix(struct error *err, const char *format, ...) PRINTF_LIKE(2);

/* `return fail(err, "record needs %zu bytes", size);` */
#define fail(err, ...) (error_set(err, __VA_ARGS__), false)

/* `return fail_in(err, "line %zu", line);` puts "line 7: " before the message that is there. */
#define fail_in(err, ...) (error_prefix(err, __VA_ARGS__), false)

#endif
