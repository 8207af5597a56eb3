/* write/text/compare_words.h: the sentences of a comparison that text and Markdown share.
 * They are plain ASCII without users' names. Each call replaces what the buffer held, and returns
 * its text. */
#ifndef WRITE_TEXT_COMPARE_WORDS_H
#define WRITE_TEXT_COMPARE_WORDS_H

#include "analyze/runs/comparison.h"
#include "base/buffer.h"

#define LISTED_CHANGES 20

/* The part of a path or a chain that is shown; JSON and CSV have all of it. */
struct shown_names {
    const char *const *names;
    size_t count;
    bool lacks_start, lacks_end;
};

struct shown_names shown_path(const struct change *change);
struct shown_names shown_chain(const struct change *change); /* empty unless it has callees */

const char *verdict_word(enum verdict verdict);
const char *change_kind_word(enum change_kind kind);

/* What follows the verdict's word: "1 function grew, and 1 budget is exceeded". */
const char *say_reason(struct buffer *out, const struct comparison *comparison);

/* In its unit. */
const char *say_weight(struct buffer *out, const struct view *view, double weight);

/* One side's runs: "3 runs of 6211 samples (2.071s)". */
const char *say_runs(struct buffer *out, const struct view *view,
                     const struct comparison *comparison, enum side side);

/* "+2.0% (-3.1% to +7.4%, with 99% confidence)" */
const char *say_total(struct buffer *out, const struct comparison *comparison);

/* The sentence that the sensitivities follow. */
const char *sensitivity_heading(const struct comparison *comparison);

/* What a change's growth holds of cost that only moved; NULL if none. */
const char *say_moved(struct buffer *out, const struct change *change);

/* "1.5% in a function that takes 5%"; where the sensitivity has a name, that is to follow. */
const char *say_sensitivity(struct buffer *out, const struct comparison *comparison,
                            const struct sensitivity *sensitivity);

const char *say_samples_needed(struct buffer *out, uint64_t samples);

/* What the user should do next, a sentence for each `index` from 0; NULL after the last. */
const char *say_advice(struct buffer *out, const struct comparison *comparison, size_t index);

#endif
