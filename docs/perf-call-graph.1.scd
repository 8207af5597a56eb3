perf-call-graph(1)

# NAME

perf-call-graph - call trees, flame graphs and regression verdicts from perf profiles

# SYNOPSIS

*perf script* | *perf-call-graph* [_options_] [_symbol_]...

*perf-call-graph* *-i* _file_ [_options_] [_symbol_]...

*perf-call-graph* [_options_] [_symbol_]... *--run* _command_ [_argument_]...

# DESCRIPTION

Reads perf.data, the text of *perf script*, folded stacks, pprof, the stacks of
bpftrace and bcc, or a Mercurial statprof dump, each plain or in gzip, zstd or
xz, and prints a report. Content tells the kind, not the file's name.

Options and symbols mix in any order, and *--* ends the options. The result goes
to standard output and all else to standard error. The same input gives the same
bytes at any thread count and in any locale. An option that would do nothing is
an error if ignoring it could leave a gate green, and otherwise gets a note.

A _symbol_ matches anywhere in a frame's name, as recorded or as shown. One that
ends in an opening parenthesis also matches at the end of a name that has no
argument list, and one with a parenthesis also matches argument lists that are
not shown. With one symbol, only the samples that have a matching frame
count, and each stack is cut at one match, which becomes its root. Frames with
the same name are one function, whichever library they are in.

# INPUT

*-i*, *--input* _path_
	A file, *-* (the default), a directory (its files, except hidden ones) or a
	quoted glob. Repeatable; inputs add up.

*--run* _command_...
	Record the rest of the command line with *perf record*, then report. No
	shell reads the arguments. The command's output goes to standard error.
	Ctrl-C stops it and still reports. If it fails, the exit status is 2, after
	the report. A recording that ends in no result, through an error, a signal or
	a symbol that matches nothing, is kept, and a message names the file.

	The perf support of Python, Node.js and the JVM is switched on; see
	ENVIRONMENT. The files that they write for it are removed with the recording.

*-p*, *--attach* _pid_
	Record a running process, its threads and its new children, until Ctrl-C,
	its end or *--duration*. It is never signalled.

*--duration* _seconds_
	Stop recording then. A command of *--run* and its children get SIGTERM.
	A recording also
	stops, with a warning, once it has taken half of the free space.

*--call-graph* auto|fp|dwarf
	How a recording finds callers. *auto*, the default, is frame pointers for a
	Go program, and otherwise DWARF with 64 KiB of stack.

*--frequency* _hz_
	Samples a second, for what this program records. The default is perf's with
	frame pointers. With DWARF it is 997, or less with over 8 cores or little
	lockable memory (*ulimit -l*).

*--save* _path_
	Keep the perf.data there; an earlier one becomes _path_.old. For *--before*,
	keep a saved profile of each run in _path_/before and _path_/after, which must
	be new or empty.

*--symfs* _directory_
	Look below _directory_ for the files that a perf.data names. A file that is
	not there is taken from this machine if its build id matches.

*--kallsyms* _file_
	A copy of /proc/kallsyms from the machine that made a perf.data.

*--debuginfod*
	Fetch missing binaries, debug files and source from the servers in
	DEBUGINFOD_URLS. Without it nothing is sent anywhere.

*-j*, *--threads* _n_
	The default is the cores that the process may use; at most 256 are used.

# SAMPLES AND FRAMES

These apply to every report and format, in five steps. A filter on a field that
the input lacks is an error.

## 1. Samples

*--event* _name_
	The event to count; for pprof, the sample type; with *--run*, the event to
	record. Modifiers, terms and the PMU may be left out, so *cycles* finds
	cycles:Pu and cpu/cycles/P. The default is the first that the first input
	lists and has samples of; in text, that of the first sample.

	*wall* is each thread's elapsed time: its CPU samples, and each wait at the
	stack where it began, under [blocked] or [preempted]. *off-cpu* is the waits
	alone, and is the default where the first event is a context switch. *--run*
	and *--attach* record what these take; docs/time.md has the options for perf.


	Repeatable: trees and tables get columns for each event, and for two their
	ratio. The first orders and prunes. *info*, *samples* and the exports, except
	*pprof*, show only the first.

	All kinds of core of one CPU add up. Across inputs, so do the spellings of
	one event, and cpu-clock and task-clock. Other events never do.

*--exe* _name_
	Keep commands that start with _name_, or are _name_ cut to the kernel's 15
	bytes. Repeatable.

*--pid* _list_, *--tid* _list_, *--cpu* _list_
	Keep these numbers and ranges, as in 3,8-11.

*--time* _from_,_to_
	Keep these seconds on perf's clock, both ends included. Either may be empty.
	*+2,+2.5* counts from each input's start, and *50%,75%* in shares of its
	duration. A wait counts as far as it lies within them.

*--weight* period|samples
	The default is the period, where the input has one, as in *perf report*. So a
	clock's tick that came late weighs all the time that it stands for.

## 2. Names

*--granularity* function|line|file|dso
	What a frame stands for.

*--rewrite* '_regex_=>_text_'
	Replace every match of the PCRE2 pattern; $1 in _text_ is its first group.
	Repeatable. One rule is always on, for HHVM: ^PHP::.+\\.php::=>PHP::

*--short-names*
	Drop argument lists, template arguments, return types, clone suffixes and JIT
	tiers.

*--full-names*
	Show C++ argument lists, return types and clone suffixes, and so keep
	overloads apart. Text has only what perf printed. Where only some inputs have
	argument lists, none are shown.

## 3. Matching

*--exclude* _symbol_
	Drop samples that have a matching frame. Repeatable. After this, symbols
	and budgets are counted and stacks are cut.

*-E*, *--regex*
	Every symbol is a PCRE2 pattern.

*--ignore-case*
	Every symbol matches in any letter case.

## 4. Frames

A dropped frame's time goes to its caller. The frame at which a stack was cut
stays, and a stack with no frames left becomes [other].

*--no-kernel*
	Drop the frames of the kernel and its modules. A stack of nothing else
	becomes [kernel].

*--no-inline*
	Drop inlined frames. This is implied where only some inputs have them.

*--no-runtime*
	Keep only the functions of the program's own language (Python, JavaScript,
	Java, Ruby and the like), each once whatever its JIT tier. A stack with none
	is [runtime].

*--no-repair*
	Show frame-pointer stacks as recorded, as *perf script* has them. By default
	the caller that a function without a frame hides is put back, or is [unknown]
	where the call does not tell. That needs a perf.data and its binaries. The
	option is implied where only some inputs can be repaired.

*--skip* _symbol_, *--only* _symbol_
	Drop the frames that match; drop the frames that match none. Repeatable.
	HHVM::retInlHelper is always skipped.

*--collapse-recursion*
	Where a function comes again, drop all between: A;B;A;C becomes A;C.

## 5. Grouping

*--by* comm|pid|tid|input
	Put that value above each stack's outermost frame. A process has its command
	before its number. An input has its file's name, or its path where two share
	a name.

# REPORTS

*--report* _name_
	The default is *tree*; for several symbols *summary*; with a baseline
	*compare*.

*tree*
	Each node's inclusive share, heaviest first. <body> is a node's own time.
	With a baseline, before, after and the change.

*summary*
	The samples that each symbol is in, and their share.

*functions*
	Self and total for each function, with its hot lines below it. With a
	baseline, before, after and the change, the most changed first.

*lines*
	Self and total for each source line.

*about*
	One symbol's callers, callees and hot lines, as shares of all samples. A
	symbol that matches nothing is tried as _file_:_function_.

*hotpath*
	The heavy paths, indented only where they fork.

*samples*
	Each sample's time, command, weight and stack, between tabs. It is written
	while the input is read, so an error may come after some of it.

*timeline*
	Strips over time for the busiest threads and functions, or for the symbols
	given, and the bursts, each with the *--time* that selects it.

*info*
	Events, commands, threads, first and last time, lost events, and how many stacks are
	unknown, broken or cut.

*compare*
	The verdict on the runs before and after a change.

*history*
	The functions whose cost stepped or crept, and since which run. Each input is
	one run, in the order given; names in a directory or a glob sort naturally
	(night-9, night-10). The exit status is 1 if a rise still stands.

*--reverse*
	Grow a tree toward the callers; invert *folded* and *svg*. It changes no
	function's self cost, and no verdict.

*--root-last*
	A stack is cut at its outermost match, or under *--reverse* at its innermost.
	This takes the other one.

*--min-percent* _percent_
	Leave out smaller nodes. The default is 0.5, and for *hotpath* 5.

*--max-percent* _percent_
	Leave out longer slices of a *chrome* trace.

*--max-depth* _n_
	Show _n_ levels of a tree.

*--top* _n_
	Show _n_ rows. Without it, text shows 10 rows in each list of *about* and
	*info*, and on a terminal 30 of *functions* and *lines*.

*--sort* self|total
	The order of functions and lines.

*--source-dir* _directory_
	Look there first for source files: under ever shorter ends of the recorded
	path, then as the only file of that name. Source that was written after its
	binary is not quoted; a copy in _directory_ is, with a warning.

# FORMATS

*-f*, *--format* _name_
	The default follows the extension of *-o*, and is otherwise *text*. With
	several outputs, it is for those whose names do not tell.

*text*, .txt ++
*json*, .json ++
*csv*, .csv
	Any report.

*markdown*, .md
	A verdict, or the text of another report with its budgets, for a pull
	request.

*svg*, .svg ++
*html*, .html
	A flame graph; a page with that, both trees and a table. They need no
	network, and with a baseline are coloured by change.

*folded*, .folded ++
*dot*, .dot ++
*callgrind*, .callgrind ++
*chrome*, .trace.json
	For other viewers.

*pprof*, .pb.gz, .pb, .prof, .pprof
	A saved profile, for this program or *go tool pprof*.

*-o*, *--output* _file_
	Repeatable: one reading gives all the files, and *-* is standard output. Files
	are replaced only once all results are complete. A recording, a program and
	a file that the run reads are never replaced, nor is a pprof or folded file
	by an empty result. A name that promises a kind of file that is not written,
	such as .png, .pdf, .data or .json.gz, is refused.

*--color* auto|always|never
	With auto, a terminal gets colour unless NO_COLOR is set.

# REGRESSION SCANS

*--baseline* _path_
	As *-i*. Each of these files is one run before a change, and each input is
	one run after it.

*--before* _command_ ++
*--after* _command_
	Two shell commands that do the same work. They are recorded in pairs until
	the verdict is sure. Their output is shown only if one fails, which is exit
	2. Ctrl-C gives the verdict so far.

*--together*
	Run the two commands of a pair at the same time, in turns of a few
	milliseconds, so that the machine's noise falls on both. They must not share
	files or ports.

*--max-time* _seconds_
	Give up on the pairs then, as inconclusive. The default is 120.

*--bisect*
	Exit 125 in place of 2 and 3, for *git bisect run*.

*--min-growth* _percent_
	The smallest growth that fails, as a share of the baseline. The default is 1.

*--max-total-growth* _percent_|off
	Fail if whole runs grew by more, even where a slower machine could explain
	it. The default is 20. *off* is for recordings of different lengths.

*--budget* _symbol_=_percent_
	Fail if the symbol's inclusive share is larger. It is an error if the symbol
	matches nothing. Repeatable, with or without a baseline.

# OTHER OPTIONS

*--completions* bash|zsh|fish
	Print a completion script.

*-h*, *--help*, *--version*
	Print a summary; print the version.

# ENVIRONMENT

*TMPDIR*
	Where recordings are made.

*DEBUGINFOD_URLS*
	The servers for *--debuginfod*.

For a command that is recorded, these are set, ahead of what they already hold:

*PYTHONPERFSUPPORT*
	1, unless it is set.

*NODE_OPTIONS*
	\--perf-prof --perf-basic-prof --interpreted-frames-native-stack, if the
	current directory can be written. Node.js keeps jit-PID.dump and a log in its
	own while it is recorded.

*JAVA_TOOL_OPTIONS*
	\-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions
	\-XX:+DumpPerfMapAtExit -XX:+PreserveFramePointer

# EXIT STATUS

*0*
	Done, and any gate passed.

*1*
	A regression was found, or a budget exceeded.

*2*
	Bad usage, unreadable input, no samples, too little memory, or output that
	could not be written.

*3*
	The runs cannot tell whether there is a regression.

# LIMITS

Input past these is refused.

- A line of text, and so a name in it: 4 MiB.
- One sample's text: 128 MiB.
- A stack: 65,536 frames.
- A statprof dump, or the stacks of bpftrace or bcc, unpacked: 512 MiB.
- A pprof profile, unpacked: 512 MiB. Samples do not count where they come last,
  as in those that this program saves.
- 64 of *--event*, and 64 of *-o*.
- The weights of all inputs together: 2^63 - 1.

# SEE ALSO

*perf-record*(1), *perf-script*(1), *perf-call-graph-fleet --help*, and the guide
and other pages in docs/, which the Debian package puts in
/usr/share/doc/perf-call-graph.
