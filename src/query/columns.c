#include "query/columns.h"

#include "profile/sample.h"

#define MOST_LATE_PERCENT 3

void period_range_add(struct period_range *range, struct period_range more)
{
    if (!more.has_any)
        return;
    range->least = range->has_any ? MIN(range->least, more.least) : more.least;
    range->most = MAX(range->most, more.most);
    range->has_any = true;
    for (uint64_t other = more.divisor; other && range->divisor != 1;) {
        uint64_t rest = range->divisor % other;
        range->divisor = other;
        other = rest;
    }
}

bool weighs_period(bool has_period, const struct input *input, enum weight_choice choice)
{
    return has_period &&
           (choice == WEIGHT_PERIOD || (choice == WEIGHT_DEFAULT && !input->weighs_samples));
}

static const char *period_unit(const struct profile *profile, const struct input *input)
{
    if (!(input->fields & FIELD_PERIOD) || input->unit)
        return input->fields & FIELD_PERIOD ? input->unit : NULL;
    if (!(input->fields & FIELD_EVENT))
        return UNIT_EVENTS;
    return event_is_clock(profile->event) ? UNIT_NANOSECONDS : profile->event;
}

static const char *weight_unit(const struct profile *profile, const struct input *input,
                               enum weight_choice choice)
{
    return weighs_period(input->fields & FIELD_PERIOD, input, choice) ? period_unit(profile, input)
                                                                      : UNIT_SAMPLES;
}

/* A clock ticks at one period, but newer kernels give a tick that came late a multiple of it. The
 * delay is seldom the sampled code's doing, and should not make an ordinary recording count as one
 * whose periods vary. So while late ticks add little, each sample counts as one tick. */
static bool has_few_late_ticks(struct period_range periods, uint64_t samples, uint64_t period)
{
    return periods.least && periods.divisor % periods.least == 0 &&
           percent_of(period - samples * periods.least, period) <= MOST_LATE_PERCENT;
}

static bool settle_periods(const struct profile *profile, bool may_tick,
                           struct period_range periods, struct weighing *weighing,
                           struct error *err)
{
    uint64_t samples = 0, period = 0;
    for (size_t i = 0; i < profile->stacks.count; i++)
        if (!add_weight(&samples, profile->stacks.items[i].samples) ||
            !add_weight(&period, profile->stacks.items[i].period))
            return fail(err, WEIGHTS_OVERFLOW);

    bool is_time = span_is(span_of(weighing->period_unit), UNIT_NANOSECONDS);
    if (is_time && samples && may_tick && has_few_late_ticks(periods, samples, period)) {
        weighing->tick = periods.least;
        period = samples * periods.least;
    }
    weighing->periods_vary = periods.least != periods.most && !weighing->tick;
    if (is_time)
        weighing->seconds_per_weight =
            (weighing->by_period ? 1 : (double)period / (double)MAX(samples, 1)) / NS_PER_SECOND;
    return true;
}

/* As a tracepoint's mostly are, which is why `perf script` leaves them out. */
static bool are_periods_all_one(const struct profile *profile)
{
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];
        if (input->samples_kept &&
            (input->unit || input->periods.least != 1 || input->periods.most != 1))
            return false;
    }
    return true;
}

bool weighing_settle(const struct profile *profile, enum weight_choice choice,
                     struct weighing *weighing, struct error *err)
{
    const struct input *first = NULL;
    struct period_range periods = {0};
    bool may_tick = choice != WEIGHT_PERIOD;
    choice = choice == WEIGHT_DEFAULT && are_periods_all_one(profile) ? WEIGHT_SAMPLES : choice;
    *weighing = (struct weighing){.unit = UNIT_SAMPLES};
    for (size_t i = 0; i < profile->inputs.count; i++) {
        const struct input *input = &profile->inputs.items[i];
        if (!input->samples_kept)
            continue;
        const char *unit = weight_unit(profile, input, choice);
        if (!first) {
            first = input;
            *weighing =
                (struct weighing){weighs_period(input->fields & FIELD_PERIOD, input, choice),
                                  .unit = unit, .period_unit = period_unit(profile, input)};
        }
        if (strcmp(unit, weighing->unit) != 0)
            return fail(err,
                        "%s is weighed in %s, but %s in %s; add --weight samples to count samples "
                        "in both",
                        first->path, weighing->unit, input->path, unit);
        if (!span_equal(span_of(weighing->period_unit), span_of(period_unit(profile, input))))
            weighing->period_unit = NULL;
        if (weighing->by_period && (input->fields & FIELD_NO_PERIOD))
            return fail(err,
                        "%s has samples with a period and samples without; add --weight samples to "
                        "count them all",
                        input->path);
        may_tick &= input->periods.least == first->periods.least; /* or they are different clocks */
        period_range_add(&periods, input->periods);
    }
    return settle_periods(profile, may_tick, periods, weighing, err);
}
