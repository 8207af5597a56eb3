#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(struct error *err, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
}

void error_prefix(struct error *err, const char *format, ...)
{
    struct error cause = *err, place;
    va_list args;
    va_start(args, format);
    vsnprintf(place.message, sizeof place.message, format, args);
    va_end(args);
    error_set(err, "%s: %s", place.message, cause.message);
}
