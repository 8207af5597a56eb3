/* write/data/data.h: a report as data: one description, written as JSON or as CSV.
 *
 * The document is an object that holds values and lists of rows; a row may hold objects and lists.
 * CSV has one line for each row, with the cells that its columns name; a value in an object goes by
 * its path, such as events.cycles.self. Two column names are special: "section" is the key of the
 * row's list, and "depth" counts the lists around it. Give a row's values before its lists. */
#ifndef WRITE_DATA_DATA_H
#define WRITE_DATA_DATA_H

#include "write/write.h"

#define PERCENT_DECIMALS 4

/* For CSV, each value given between these two adds a column to those of the report's kind. */
struct data *data_new(const struct document *document);
void data_begin(struct data *data, const struct view *view);
void data_end(struct data *data);

/* Without data_end, this leaves the document unfinished. NULL is fine. */
void data_free(struct data *data);

/* The samples and weight that every report has, and what they are of. `columns` are the view's. */
void data_totals(struct data *data, const struct view *view, const struct column *columns);

void data_begin_list(struct data *data, const char *key);
void data_end_list(struct data *data);
void data_begin_row(struct data *data);
void data_end_row(struct data *data);
void data_begin_object(struct data *data, const char *key);
void data_end_object(struct data *data);

/* Values of the document itself, which CSV would otherwise leave out: it gives them a row. */
void data_begin_facts(struct data *data, const char *section);
void data_end_facts(struct data *data);

/* NULL text is left out. A real that is not finite is null; a ratio keeps six digits. */
void data_text(struct data *data, const char *key, const char *text);
void data_count(struct data *data, const char *key, uint64_t count);
void data_number(struct data *data, const char *key, int32_t number); /* or NO_NUMBER */
void data_decimal(struct data *data, const char *key, uint64_t scaled, size_t decimals);
void data_real(struct data *data, const char *key, double value, int decimals);
void data_ratio(struct data *data, const char *key, double value);

/* A list of texts in JSON; in CSV, one cell with semicolons between them. */
void data_texts(struct data *data, const char *key, const char *const *texts, size_t count);

/* A list of whole numbers, for JSON alone. */
void data_counts(struct data *data, const char *key, const uint64_t *numbers, size_t count);

/* Whether nested lists make sense: CSV would mix their rows with their parents'. */
bool data_nests(const struct data *data);

#endif
