/* write/data/data.h: a report as data: one description, written as JSON or as CSV while it streams.
 *
 * The document is an object that holds values and lists of rows; a row may hold further lists.
 * CSV has one line for each row, with the cells that its columns name. Two column names are
 * special: "section" is the key of the row's list, and "depth" counts the lists around it.
 * Give a row's values before its lists. */
#ifndef WRITE_DATA_DATA_H
#define WRITE_DATA_DATA_H

#include "write/write.h"

struct data *data_begin(FILE *out, enum syntax syntax, const char *const *csv_columns,
                        const struct result *result);
void data_end(struct data *data);

/* Frees it, and leaves the document unfinished. */
void data_abandon(struct data *data);

/* The samples and weight that every report has, and what they are of. */
void data_totals(struct data *data);

void data_begin_list(struct data *data, const char *key);
void data_end_list(struct data *data);
void data_begin_row(struct data *data);
void data_end_row(struct data *data);

/* Values of the document itself, which CSV would otherwise leave out: it gives them a row. */
void data_begin_facts(struct data *data, const char *section);
void data_end_facts(struct data *data);

/* NULL text is left out. A real that is not finite is null. */
void data_text(struct data *data, const char *key, const char *text);
void data_count(struct data *data, const char *key, uint64_t count);
void data_number(struct data *data, const char *key, int32_t number); /* or NO_NUMBER */
void data_decimal(struct data *data, const char *key, uint64_t scaled, size_t decimals);
void data_real(struct data *data, const char *key, double value, int decimals);

/* A list of texts in JSON; in CSV, one cell with semicolons between them. */
void data_texts(struct data *data, const char *key, const char *const *texts, size_t count);

/* KEY, KEY_percent (of `whole`) and, for a clock, KEY_seconds. */
void data_weight(struct data *data, const char *key, uint64_t weight, uint64_t whole);

/* Whether nested lists make sense: CSV would mix their rows with their parents'. */
bool data_nests(const struct data *data);

#endif
