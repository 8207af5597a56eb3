/* write/layouts.h: the functions that the tables of reports and formats list. */
#ifndef WRITE_LAYOUTS_H
#define WRITE_LAYOUTS_H

#include "write/write.h"

layout tree_text, summary_text, tables_text, info_text, compare_text, history_text, timeline_text;
layout text_in_markdown, compare_markdown;
layout sections_data, info_data, compare_data, history_data, timeline_data;
layout write_samples; /* in any syntax */
layout write_folded, write_svg, write_html, write_callgrind, write_chrome, write_dot, write_pprof;

#endif
