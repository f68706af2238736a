oplog(1)

# NAME

oplog - explore a recorded ND4J run, and find its problems

# SYNOPSIS

*oplog* [*--json*] [_LOG_...] [_COMMAND_...]

# DESCRIPTION

With no command it is a console at a terminal, and otherwise reads commands from
its input. A _LOG_ is a file from *oplog-bpf*(1), which may still be being
written, or a folder of them. Reading needs no privileges.

# OPTIONS

*--json*
	Print one line of JSON from every command.

*-h*, *--help*, *--version*
	Explain the options, or print the version.

# COMMANDS

*help* [_COMMAND_]
	List the commands, or give one's options and examples.

*info*
	Sum up the run: its environment, costliest ops and lines, the time between
	ops, and losses.

*warning* [check] [*--fail*]
	Find where a NaN began, views and indexes out of bounds, failures, crashes
	and hangs; why a model does not learn; leaks, stale arrays and races.

*memory*
	Show live off-heap memory by kind, line and thread, from a log that
	*oplog-bpf --memory* recorded.

*ls* [ops|names|sites|lines|threads|layers|variables|phases|iterations|tests|tables]
	List or count ops, with filters such as *--op*, *--line*, *--layer*,
	*--phase*, *--iteration*, *--variable*, *--test* and *--slower*.

*describe* _ID_|_NAME_|_FILE_:_LINE_
	Show all about an op, or about the ops of a name or a line.

*print* _ID_ [in0|out0][_SLICE_]
	Show an array, a slice of it, or its histogram.

*tree* _ID_
	Follow the data from an op or, with *--reverse*, to it.

*calls* [_ID_]
	Show the native calls that *oplog-bpf --trace-calls* recorded.

*list* _FILE_
	Show source, with the ops that each line ran.

*compare* [[_A_] _B_]
	Do what *oplog-compare*(1) does.

*find* _FILE_.npy|_FILE_.npz|_FOLDER_...
	Find the recorded array that is nearest to each of NumPy's, in any order of
	its axes, and name the first that has no match. It then exits with 1.

*sql* _QUERY_
	Run a query that only reads.

*load* _LOG_..., *use* _LOG_, *clean* [_LOG_...], *exit*
	Open, choose and forget logs, and leave.

## With a live program

*run* [_OPTION_... --] _COMMAND_..., *attach* _PID_ [_OPTION_...]
	Record through *oplog-bpf*(1), with its options.

*break* [_FILE_:_LINE_|op _NAME_|layer _NAME_|nonfinite]
	Set a breakpoint, or list them. *--iteration*, *--phase*, *--variable* and
	*--test* narrow it.

*enable*, *disable*, *delete* [_NUMBER_...], *ignore* _NUMBER_ _COUNT_
	Change breakpoints.

*continue*, *step*, *where*
	Go on to the next stop or the next op, and show the stopped op's stack.

*detach*, *kill*
	End the recording, or the command.

## With a Java AOT cache

In place of a log, give any of the three files that these commands write. Then
*info*, *ls*, *describe*, *tree* and *warning* explain the cache.

```
java -XX:AOTCacheOutput=app.aot \\
  -Xlog:aot+map=trace,aot+map+oops=trace,aot=warning:file=aot.map:none:filesize=0 \\
  '-Xlog:aot+resolve*=trace:file=training.log' -jar app.jar
java -XX:AOTCache=app.aot -Xlog:class+load:file=production.log -jar app.jar
```

# ENVIRONMENT

*PAGER*
	Takes output that is taller than the terminal.

*NO_COLOR*
	Turns colours off.

*XDG_STATE_HOME*
	The history is oplog/history in this folder (~/.local/state).

# EXIT STATUS

0, or 2 after an error, or the verdict's after *compare*. *warning --fail* exits
with 1 for a warning, and with 3 if the log has too little to check.

# EXAMPLES

```
oplog oplog.db warning check
oplog oplog.db ls --op matmul --sort time --limit 5 --json
oplog oplog.db print 17 'in0[0, :5]'
```

# SEE ALSO

*oplog-bpf*(1), *oplog-compare*(1), *oplog-export*(1), *oplog-index*(1), and
shell.md, warnings.md, memory.md, breakpoints.md and aot.md in
share/doc/oplog/docs.
