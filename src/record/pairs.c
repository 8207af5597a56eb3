#include "record/pairs.h"

#include <math.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/process.h"
#include "record/runtimes.h"
#include "record/stop.h"

#define USUAL_MAX_SECONDS 120
#define TURN_SECONDS 0.004 /* far shorter than a neighbor's moods, and far longer than a switch */
#define LEAST_RUN_SECONDS 0.25 /* or perf's start would take much of the time */
#define PARALLEL_CORES 1.1     /* CPU time over elapsed time */

/* Primes, so that samples do not fall in step with timers. */
#define MOST_FREQUENCY 9973
#define LEAST_FREQUENCY 997
#define ENOUGH_SAMPLES 50000 /* in a run */

const char *const pair_side_names[PAIR_SIDES] = {"before", "after"};

bool pairs_start(struct pairs *pairs, const struct record_options *options,
                 const string_list *events, const char *directory, struct error *err)
{
    double seconds = options->max_seconds > 0 ? options->max_seconds : USUAL_MAX_SECONDS;
    *pairs = (struct pairs){
        options,
        {{options->before, .seconds = 1}, {options->after, .seconds = 1}},
        {NULL, options->call_graph == CALL_GRAPH_DWARF, options->frequency, &pairs->events},
        .deadline = clock_seconds() + seconds,
        .executions = 1};
    runtimes_switch_on();
    ARRAY_PUSH(pairs->events, events->count ? events->items[0] : "cpu-clock");
    for (size_t i = 0; i < PAIR_SIDES; i++) {
        struct pair_side *side = &pairs->sides[i];
        buffer_printf(&side->recording, "%s/%s.data", directory, pair_side_names[i]);
        buffer_printf(&side->log, "%s/%s.log", directory, pair_side_names[i]);
        if (!runner_start(&side->runner, side->command, side->log.data, err))
            return false;
    }
    return true;
}

void pairs_end(struct pairs *pairs)
{
    for (struct pair_side *side = pairs->sides; side < pairs->sides + PAIR_SIDES; side++) {
        runner_end(&side->runner);
        buffer_release(&side->recording);
        buffer_release(&side->log);
    }
    free(pairs->events.items);
}

/* Each of the cores that we may use, for two pairs in turn, so that both orders meet each. */
static int choose_core(const struct pairs *pairs)
{
    cpu_set_t cores;
    if (!pairs->shares_core || sched_getaffinity(0, sizeof cores, &cores) != 0)
        return ANY_CORE;
    size_t skipped = pairs->recorded / PAIR_SIDES % (size_t)CPU_COUNT(&cores), core = 0;
    while (!CPU_ISSET(core, &cores) || skipped--)
        core++;
    return (int)core;
}

/* One execution of each command. */
struct round {
    struct pairs *pairs;
    int core;
    double held[PAIR_SIDES]; /* the seconds that each has had */
    bool has_ended[PAIR_SIDES];
    double most_cores;
};

/* Together, the turn goes to the one that is behind. So they end at the same time, and each has
 * been interrupted, and has lost its caches to the other, equally often. */
static size_t choose_turn(const struct round *round, size_t now)
{
    const struct pair_side *sides = round->pairs->sides;
    size_t other = PAIR_SIDES - 1 - now;
    if (round->has_ended[now] || round->has_ended[other])
        return round->has_ended[now] ? other : now;
    return round->pairs->options->together &&
                   round->held[other] / sides[other].seconds < round->held[now] / sides[now].seconds
               ? other
               : now;
}

static bool take_ending(struct round *round, size_t turn, struct error *err)
{
    struct pair_side *side = &round->pairs->sides[turn];
    struct ending ending;
    round->has_ended[turn] = true;
    if (!runner_wait(&side->runner, &ending, err))
        return false;
    round->most_cores = fmax(round->most_cores, ending.cpu_seconds / round->held[turn]);
    side->waited_seconds += fmax(0, round->held[turn] - ending.cpu_seconds);
    side->all_seconds += round->held[turn];
    if (!ending.wait_status)
        return true;
    struct buffer how = {0};
    process_describe_status(ending.wait_status, &how);
    error_set(err, "the command of --%s %s: %s", pair_side_names[turn], buffer_text(&how),
              side->command);
    buffer_release(&how);
    round->pairs->failed = side;
    return false;
}

static enum pair_result play(struct round *round, size_t turn, struct error *err)
{
    struct pairs *pairs = round->pairs;
    while (!round->has_ended[turn]) {
        struct runner *runner = &pairs->sides[turn].runner;
        double start = clock_seconds();
        if (stop_is_asked() || start >= pairs->deadline)
            return PAIR_CUT_SHORT;
        if (!runner->group && !runner_begin(runner, round->core, err))
            return PAIR_FAILED;
        struct timespec wait =
            timespec_of(pairs->options->together ? TURN_SECONDS : LEAST_RUN_SECONDS);
        bool has_ended = ppoll(&(struct pollfd){runner->socket, POLLIN}, 1, &wait, NULL) > 0;
        round->held[turn] += clock_seconds() - start;
        if (has_ended && !take_ending(round, turn, err))
            return PAIR_FAILED;
        size_t next = choose_turn(round, turn);
        if (next != turn) {
            runner_signal(runner, SIGSTOP);
            runner_signal(&pairs->sides[next].runner, SIGCONT);
        }
        turn = next;
    }
    return PAIR_RECORDED;
}

static enum pair_result execute(struct pairs *pairs, size_t first, double *most_cores,
                                struct error *err)
{
    struct round round = {pairs, choose_core(pairs)};
    enum pair_result result = play(&round, first, err);
    *most_cores = round.most_cores;
    for (size_t i = 0; i < PAIR_SIDES; i++) {
        pairs->sides[i].seconds = round.held[i];
        runner_signal(&pairs->sides[i].runner, SIGKILL);
    }
    return result;
}

static enum pair_result record_executions(struct pairs *pairs, double *most_cores,
                                          struct error *err)
{
    struct perf perfs[PAIR_SIDES];
    size_t started = 0;
    for (; started < PAIR_SIDES; started++) {
        pairs->settings.path = pairs->sides[started].recording.data;
        unlink(pairs->settings.path); /* or perf would keep it */
        if (!perf_attach(&perfs[started], &pairs->settings, pairs->sides[started].runner.pid, err))
            break;
    }
    bool is_ready = started == PAIR_SIDES && perf_is_ready(&perfs[0]) && perf_is_ready(&perfs[1]);
    enum pair_result result = is_ready ? PAIR_RECORDED : PAIR_FAILED;
    if (started == PAIR_SIDES && !is_ready)
        error_set(err, "perf ended before it began to record");
    for (size_t i = 0; i < pairs->executions && result == PAIR_RECORDED; i++)
        result = execute(pairs, (pairs->recorded + i) % PAIR_SIDES, most_cores, err);
    pairs->recorded++;

    for (size_t i = 0; i < started; i++)
        perf_let_go(&perfs[i]);
    for (size_t i = 0; i < started; i++)
        if (!perf_finish(&perfs[i], err))
            result = PAIR_FAILED;
    return result;
}

enum pair_result pairs_record(struct pairs *pairs, struct error *err)
{
    return record_executions(pairs, &(double){0}, err);
}

/* One core gives both the same neighbor and clock, but would hide what threads do to each other. */
enum pair_result pairs_warm_up(struct pairs *pairs, struct error *err)
{
    double most_cores = 0;
    enum pair_result result = record_executions(pairs, &most_cores, err);
    if (result != PAIR_RECORDED)
        return result;
    double seconds = fmax(pairs->sides[0].seconds, pairs->sides[1].seconds);
    pairs->shares_core = pairs->options->together && most_cores <= PARALLEL_CORES;
    pairs->executions = (size_t)ceil(LEAST_RUN_SECONDS / seconds);
    if (!pairs->options->frequency && !pairs->settings.uses_dwarf)
        pairs->settings.frequency = (size_t)fmin(
            MOST_FREQUENCY, fmax(LEAST_FREQUENCY, ENOUGH_SAMPLES / seconds / fmax(most_cores, 1)));
    return result;
}

void pairs_use_dwarf(struct pairs *pairs)
{
    pairs->settings.uses_dwarf = true;
    pairs->settings.frequency = pairs->options->frequency;
}
