#include "write/layouts.h"

#define TOTAL_FIRST "total,self,total_percent,self_percent,total_seconds,self_seconds"
#define SELF_FIRST "self,total,self_percent,total_percent,self_seconds,total_seconds"
#define TABLE_USES (USES_TOP | USES_EVENTS | USES_ORDER | USES_SOURCE)
#define TREE_USES (USES_TOP | USES_EVENTS | USES_PRUNING | USES_REVERSE)

const struct report_kind report_kinds[] = {
    {"tree", "the pruned call tree", make_tree, tree_text, sections_data,
     "depth,name," TOTAL_FIRST ",before,before_percent,after_percent,change_percent",
     TREE_USES | USES_BASELINE},
    {"summary", "the share of each symbol", make_summary, summary_text, sections_data,
     "symbol,samples,weight,weight_percent,weight_seconds", USES_TOP | USES_EVENTS,
     .symbols = SYMBOLS_ANY},
    {"functions", "self and total cost of each function", make_functions, tables_text,
     sections_data, "name," SELF_FIRST, TABLE_USES | USES_BASELINE, NEED_LINES},
    {"lines", "the same for each source line", make_lines, tables_text, sections_data,
     "name,file,line," SELF_FIRST ",source", TABLE_USES | USES_BASELINE, NEED_LINES},
    {"about", "one symbol's callers, callees and hot lines", make_about, tables_text, sections_data,
     "section,name," TOTAL_FIRST ",file,line,source", TABLE_USES, NEED_LINES, SYMBOLS_ONE},
    {"hotpath", "the heavy paths only", make_hotpath, tables_text, sections_data,
     "depth,name," TOTAL_FIRST ",file,line,source", TREE_USES | USES_SOURCE, NEED_LINES},
    {"samples", "each sample, in input order", make_samples, write_samples, write_samples,
     "time,comm,pid,tid,cpu,samples,weight,stack", USES_TOP | USES_REVERSE,
     NEED_COMMS | NEED_THREADS | NEED_CPUS | NEED_TIMES},
    {"timeline", "when things ran, and the bursts", make_timeline, timeline_text, timeline_data,
     "section,name,start,end,weight,percent,usual_percent,time,tid", USES_TOP,
     NEED_COMMS | NEED_THREADS | NEED_SLOTS, SYMBOLS_ANY},
    {"info", "events, commands, threads and the recording's health", make_info, info_text,
     info_data,
     "section,name,kind,pid,tid,samples,weight,weight_percent,percent,cure,duration_seconds,"
     "lost_events,unknown_frames_percent,first_time,last_time",
     USES_TOP, NEED_COMMS | NEED_THREADS},
    {"compare", "what grew since the baseline, with a verdict", make_comparison, compare_text,
     compare_data,
     "section,verdict,name,kind,before,after,growth_percent,z,path,chain,share_percent,"
     "limit_percent,samples_needed,least_percent,most_percent,moved_percent,file,line,text",
     USES_TOP | USES_BASELINE | USES_VERDICT, NEED_LINES, .markdown = compare_markdown},
    {"history", "what stepped or crept, with each input as a run", make_history, history_text,
     history_data,
     "section,verdict,name,kind,before,after,growth_percent,run,last_run,outcome,path,chain,file,"
     "line,samples,weight,samples_needed,text,share_percent",
     USES_VERDICT, NEED_LINES},
    {0},
};
