/* write/text/markdown.h: the parts of a comment for a pull request. */
#ifndef WRITE_TEXT_MARKDOWN_H
#define WRITE_TEXT_MARKDOWN_H

#include "write/write.h"

/* Users' text, in a code span. */
void markdown_name(struct buffer *out, const char *name);

/* Each is a section, or nothing. */
void markdown_budgets(struct buffer *out, const budget_list *budgets);
void markdown_warnings(struct buffer *out, const struct notes *notes);

#endif
