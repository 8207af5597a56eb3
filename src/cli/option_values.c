#include "cli/option_values.h"

#include <math.h>

#define MOST_SECONDS 1e9

static void *destination(const struct option_row *row, struct options *options)
{
    return (char *)options + row->offset;
}

bool parse_flag(const struct option_row *row, const char *text, struct options *options,
                struct error *err)
{
    (void)text;
    (void)err;
    *(bool *)destination(row, options) = true;
    return true;
}

bool parse_text(const struct option_row *row, const char *text, struct options *options,
                struct error *err)
{
    *(const char **)destination(row, options) = text;
    return *text || fail(err, "the %s is empty", row->argument);
}

bool parse_list(const struct option_row *row, const char *text, struct options *options,
                struct error *err)
{
    string_list *list = destination(row, options);
    ARRAY_PUSH(*list, text);
    return *text || fail(err, "the %s is empty", row->argument);
}

bool parse_count(const struct option_row *row, const char *text, struct options *options,
                 struct error *err)
{
    uint64_t count;
    if (!span_to_u64(span_of(text), &count) || count < 1 || count > INT32_MAX)
        return fail(err, "'%s' is not a whole number from 1 to %d", text, INT32_MAX);
    *(size_t *)destination(row, options) = count;
    return true;
}

bool parse_choice(const struct option_row *row, const char *text, struct options *options,
                  struct error *err)
{
    for (int i = 0; choice_name(row->choices, (size_t)i); i++) {
        if (*text && strcmp(choice_name(row->choices, (size_t)i), text) == 0) {
            memcpy(destination(row, options), &i, sizeof i);
            return true;
        }
    }
    struct buffer names = {0};
    choices_join(row->choices, ", ", &names);
    error_set(err, "'%s' is not one of %s", text, buffer_text(&names));
    buffer_release(&names);
    return false;
}

static bool read_percent(const char *text, double most, double *percent, struct error *err)
{
    char *end;
    *percent = strtod(text, &end);
    if ((!is_digit(*text) && *text != '.') || end == text || (*end && strcmp(end, "%") != 0) ||
        !isfinite(*percent) || *percent > most)
        return fail(err, "'%s' is not a percentage%s, such as 2.5", text,
                    isfinite(most) ? " from 0 to 100" : "");
    return true;
}

bool parse_percent(const struct option_row *row, const char *text, struct options *options,
                   struct error *err)
{
    return read_percent(text, 100, destination(row, options), err);
}

bool parse_growth(const struct option_row *row, const char *text, struct options *options,
                  struct error *err)
{
    return read_percent(text, INFINITY, destination(row, options), err);
}

bool parse_growth_or_off(const struct option_row *row, const char *text, struct options *options,
                         struct error *err)
{
    *(double *)destination(row, options) = LIMIT_OFF;
    return strcmp(text, "off") == 0 || parse_growth(row, text, options, err);
}

bool parse_seconds(const struct option_row *row, const char *text, struct options *options,
                   struct error *err)
{
    char *end;
    double *seconds = destination(row, options);
    *seconds = strtod(text, &end);
    return (!*end && *seconds > 0 && *seconds <= MOST_SECONDS) ||
           fail(err, "'%s' is not a number of seconds, such as 30 or 0.5", text);
}

/* 3,8-11 */
bool parse_ranges(const struct option_row *row, const char *text, struct options *options,
                  struct error *err)
{
    number_ranges *ranges = destination(row, options);
    struct span rest = span_of(text);
    do {
        struct span item = span_trim(span_split(&rest, ',')), to = item,
                    from = span_split(&to, '-');
        uint64_t first, last;
        if (!span_to_u64(from, &first) || !span_to_u64(from.size < item.size ? to : from, &last) ||
            first > last || last > INT32_MAX)
            return fail(err, "'%s' is not a list of numbers and ranges, such as 3,8-11", text);
        ARRAY_PUSH(*ranges, (struct number_range){(int32_t)first, (int32_t)last});
    } while (rest.size);
    return true;
}

/* Exactly, for a double cannot hold the nanoseconds of a long uptime. Empty text leaves *ns. */
static bool read_seconds(struct span text, uint64_t *ns)
{
    if (!text.size)
        return true;
    struct span fraction = text, whole = span_split(&fraction, '.');
    uint64_t seconds = 0, part = 0;
    if ((whole.size && !span_to_u64(whole, &seconds)) || fraction.size > NS_DIGITS ||
        ((fraction.size || !whole.size) && !span_to_u64(fraction, &part)) ||
        seconds >= UINT64_MAX / NS_PER_SECOND)
        return false;
    for (size_t i = fraction.size; i < NS_DIGITS; i++)
        part *= 10;
    *ns = seconds * NS_PER_SECOND + part;
    return true;
}

static bool read_limit(struct span text, struct time_limit *limit)
{
    text = span_trim(text);
    limit->base = span_drop_prefix(&text, "+")   ? TIME_FROM_START
                  : span_drop_suffix(&text, "%") ? TIME_AS_SHARE
                                                 : TIME_OF_CLOCK;
    return read_seconds(text, &limit->ns) && (text.size || limit->base == TIME_OF_CLOCK) &&
           (limit->base != TIME_AS_SHARE || limit->ns <= 100 * (uint64_t)NS_PER_SECOND);
}

bool parse_time(const struct option_row *row, const char *text, struct options *options,
                struct error *err)
{
    struct sample_filter *filter = destination(row, options);
    struct span to = span_of(text), from = span_split(&to, ',');
    filter->has_time = true;
    filter->from.ns = 0;
    filter->to.ns = UINT64_MAX;
    if (!strchr(text, ',') || !read_limit(from, &filter->from) || !read_limit(to, &filter->to))
        return fail(err,
                    "'%s' is not FROM,TO in seconds, such as 812.1,812.35 or 812.1, or +2,+2.5 "
                    "from the start, or 50%%,75%%",
                    text);
    if (from.size && to.size && filter->from.base != filter->to.base)
        return fail(err, "the two ends of '%s' must be of one kind, as in +2,+2.5 or 50%%,75%%",
                    text);
    return filter->from.ns <= filter->to.ns || fail(err, "'%s' ends before it starts", text);
}

/* The last "=" counts, since a symbol may be operator==. */
bool parse_budget(const struct option_row *row, const char *text, struct options *options,
                  struct error *err)
{
    const char *equals = strrchr(text, '=');
    double percent;
    if (!equals || equals == text)
        return fail(err, "'%s' is not %s, such as malloc=5", text, row->argument);
    if (!read_percent(equals + 1, 100, &percent, err))
        return false;
    ARRAY_PUSH(options->query.budgets,
               arena_copy(&options->strings, text, (size_t)(equals - text)));
    ARRAY_PUSH(options->report.budget_percents, percent);
    return true;
}
