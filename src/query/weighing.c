#include "query/weighing.h"

#include <inttypes.h>

#include "profile/event.h"

#define MOST_RATE_RATIO 1.05
#define COUNT_THEM "add --weight samples to count samples in both"

typedef ARRAY(const struct metric *) metric_list;

static const char *period_unit(const struct metric *metric, const char *event)
{
    if (!(metric->counts.fields & FIELD_PERIOD))
        return NULL;
    return metric->unit            ? metric->unit
           : !metric->event        ? UNIT_EVENTS
           : event_is_clock(event) ? UNIT_NANOSECONDS
                                   : event;
}

static bool is_time(const char *unit)
{
    return span_is(span_of(unit), UNIT_NANOSECONDS);
}

/* Where perf steers toward a frequency, the periods say nothing of the rate, except a clock's. */
static void find_rates(metric_list kept, const char *event, struct weighing *weighing)
{
    const struct metric *fastest = NULL, *slowest = NULL;
    for (size_t i = 0; i < kept.count; i++) {
        const struct metric *metric = kept.items[i];
        const char *unit = period_unit(metric, event);
        uint64_t period = metric->counts.least_period;
        if (!unit || !(is_time(unit) || (!metric->unit && period == metric->counts.most_period)))
            continue;
        fastest = !fastest || period < fastest->counts.least_period ? metric : fastest;
        slowest = !slowest || period > slowest->counts.least_period ? metric : slowest;
    }
    if (fastest && (double)slowest->counts.least_period >
                       MOST_RATE_RATIO * (double)fastest->counts.least_period) {
        weighing->fastest = fastest;
        weighing->slowest = slowest;
    }
}

static void find_periods(metric_list kept, const char *event, struct weighing *weighing)
{
    uint64_t least = UINT64_MAX, most = 0;
    double samples = 0, period = 0;
    weighing->period_unit = period_unit(kept.items[0], event);
    for (size_t i = 0; i < kept.count; i++) {
        const struct sample_counts *counts = &kept.items[i]->counts;
        if (!span_is(span_of(weighing->period_unit), period_unit(kept.items[i], event)) ||
            (counts->fields & FIELD_NO_PERIOD))
            weighing->period_unit = NULL;
        least = MIN(least, counts->least_period);
        most = MAX(most, counts->most_period);
        samples += (double)counts->kept;
        period += (double)counts->weight;
    }
    weighing->periods_vary = least != most || event_has_waits(event);
    if (is_time(weighing->period_unit)) {
        weighing->seconds_per_weight = period / samples / NS_PER_SECOND;
        weighing->tick =
            !event || (event_is_timelike(event) && !event_has_waits(event)) ? least : 0;
    }
}

/* Periods count, unless all are 1, as a tracepoint's mostly are. An input that prefers samples gets
 * its way where that is as good. */
static enum weight_choice default_choice(metric_list kept, const struct weighing *weighing)
{
    bool are_all_one = true, all_prefer_samples = true;
    for (size_t i = 0; i < kept.count; i++) {
        const struct metric *metric = kept.items[i];
        are_all_one &=
            !metric->unit && metric->counts.least_period == 1 && metric->counts.most_period == 1;
        all_prefer_samples &=
            metric->input->weighs_samples || !(metric->counts.fields & FIELD_PERIOD);
    }
    return are_all_one || (all_prefer_samples && !(weighing->fastest && weighing->period_unit))
               ? WEIGHT_SAMPLES
               : WEIGHT_PERIOD;
}

static bool check_periods(metric_list kept, const char *event, struct error *err)
{
    const char *first = period_unit(kept.items[0], event);
    for (size_t i = 0; i < kept.count; i++) {
        const char *unit = period_unit(kept.items[i], event), *path = kept.items[i]->input->path;
        if (!span_is(span_of(unit), first))
            return fail(err, "%s is weighed in %s, but %s in %s; " COUNT_THEM,
                        kept.items[0]->input->path, first ? first : UNIT_SAMPLES, path,
                        unit ? unit : UNIT_SAMPLES);
        if (unit && (kept.items[i]->counts.fields & FIELD_NO_PERIOD))
            return fail(err,
                        "%s has samples with a period and samples without; add --weight samples to "
                        "count them all",
                        path);
    }
    return true;
}

/* Samples that name no event are taken to stand for time. */
static bool check_counts(metric_list kept, const char *event, const struct weighing *weighing,
                         bool is_asked_for, struct notes *notes, struct error *err)
{
    if (weighing->fastest)
        notes_add(notes,
                  "warning: a sample of %s stands for a period of %" PRIu64 ", but one of %s for "
                  "%" PRIu64 ", and both count as 1",
                  weighing->fastest->input->path, weighing->fastest->counts.least_period,
                  weighing->slowest->input->path, weighing->slowest->counts.least_period);
    for (size_t i = 0; event && !event_is_timelike(event) && i < kept.count; i++) {
        const char *path = kept.items[i]->input->path;
        if (kept.items[i]->event)
            continue;
        if (!is_asked_for)
            return fail(err, "%s does not say what it counts, which may not be %s; " COUNT_THEM,
                        path, event);
        notes_add(notes, "warning: %s does not say what it counts, and is taken to count %s", path,
                  event);
        break;
    }
    return true;
}

static bool weigh_fractions(const struct profile *profile, metric_list kept,
                            struct weighing *weighing, struct error *err)
{
    static const char *const units[MOST_DECIMALS] = {
        UNIT_PARTS "10",       UNIT_PARTS "100",       UNIT_PARTS "1000",
        UNIT_PARTS "10000",    UNIT_PARTS "100000",    UNIT_PARTS "1000000",
        UNIT_PARTS "10000000", UNIT_PARTS "100000000", UNIT_PARTS "1000000000"};
    const char *unit = units[profile->decimals - 1];
    *weighing = (struct weighing){true, true, .unit = unit, .period_unit = unit};
    for (size_t i = 0; i < kept.count; i++)
        if (kept.items[i]->counts.fields & FIELD_PERIOD)
            return fail(err, "%s has periods, which do not add up with counts that have fractions",
                        kept.items[i]->input->path);
    return true;
}

static bool settle(const struct profile *profile, metric_list kept, const char *event,
                   enum weight_choice choice, struct weighing *weighing, struct notes *notes,
                   struct error *err)
{
    bool is_asked_for = choice == WEIGHT_SAMPLES;
    if (profile->decimals)
        return weigh_fractions(profile, kept, weighing, err) &&
               check_counts(kept, event, weighing, is_asked_for, notes, err);
    find_periods(kept, event, weighing);
    find_rates(kept, event, weighing);
    if ((choice == WEIGHT_DEFAULT ? default_choice(kept, weighing) : choice) == WEIGHT_SAMPLES)
        return check_counts(kept, event, weighing, is_asked_for, notes, err);

    weighing->fastest = weighing->slowest = NULL;
    weighing->by_period = weighing->period_unit != NULL;
    weighing->unit = weighing->by_period ? weighing->period_unit : UNIT_SAMPLES;
    weighing->seconds_per_weight = is_time(weighing->unit) ? 1.0 / NS_PER_SECOND : 0;
    return check_periods(kept, event, err);
}

bool weighing_settle(const struct profile *profile, const struct metric *const *metrics,
                     const char *event, enum weight_choice choice, struct weighing *weighing,
                     struct notes *notes, struct error *err)
{
    metric_list kept = {0};
    for (size_t i = 0; i < profile->inputs.count; i++)
        if (metrics[i] && metrics[i]->counts.kept)
            ARRAY_PUSH(kept, metrics[i]);
    *weighing = (struct weighing){.unit = UNIT_SAMPLES};
    bool ok = !kept.count || settle(profile, kept, event, choice, weighing, notes, err);
    free((void *)kept.items);
    return ok;
}
