/* cli/answers.h: the views and reports of one profile, each made once however often it is asked
 * for. The queries are those of one plan, and must outlive them. */
#ifndef CLI_ANSWERS_H
#define CLI_ANSWERS_H

#include "cli/plan.h"

struct made_report {
    report_maker *make;
    struct report *report;
};

/* Start one with its first three members. */
struct answers {
    const struct profile *profile;
    const struct report_options *options;
    struct notes *notes;
    ARRAY(struct view *) views;
    ARRAY(struct made_report) reports;
};

const struct view *answers_view(struct answers *answers, const struct query *query,
                                struct error *err);
const struct report *answers_report(struct answers *answers, report_maker *make,
                                    const struct query *query, struct error *err);
void answers_release(struct answers *answers);

#endif
