#include "write/write.h"

#include "write/data/data.h"

void write_result(FILE *out, const struct format *format, const struct result *result)
{
    const struct report *report = result->report;
    if (format->syntax == SYNTAX_OWN) {
        format->write(out, result);
    } else if (format->syntax == SYNTAX_TEXT) {
        report->text(out, result);
    } else if (format->syntax == SYNTAX_MARKDOWN) {
        report->markdown(out, result);
    } else {
        struct data *data = data_begin(out, format->syntax, report->csv_columns, result);
        data_totals(data);
        report->data(data, result);
        data_end(data);
    }
}
