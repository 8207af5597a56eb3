/* read/perf_script/switch_line.h: the records of `perf script --show-switch-events` and its kin.
 *
 *     shop  4120 [001]   812.104502: PERF_RECORD_SWITCH OUT preempt
 *     shop  4120 [001]   812.104502: PERF_RECORD_SWITCH_CPU_WIDE IN           prev pid/tid:     0/0
 *     shop  4120 [001]   812.104502: PERF_RECORD_EXIT(4120:4127):(4001:4001)
 *     shop  4120 [001]   812.104502: PERF_RECORD_LOST lost 214
 */
#ifndef READ_PERF_SCRIPT_SWITCH_LINE_H
#define READ_PERF_SCRIPT_SWITCH_LINE_H

#include "profile/collector.h"
#include "read/perf_script/header_cache.h"

/* Hands the line's record to the collector, if it is one of those. */
void switch_line_read(struct span line, struct header_cache *headers, struct collector *collector);

#endif
