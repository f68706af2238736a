oplog-bpf(1)

# NAME

oplog-bpf - record the ND4J ops of a command or a running JVM

# SYNOPSIS

*oplog-bpf* [_OPTION_...] *--* _COMMAND_...

*oplog-bpf* [_OPTION_...] *-p* _PID_

# DESCRIPTION

Records every op that a JVM hands to libnd4j or BLAS, with its arguments,
arrays, time and Java stack, into an SQLite log. It follows every process that
the command, or from then on the process, starts. The JVM needs no agent or flag,
and runs on whatever befalls the recorder.

Type a launch without *sudo*: the command runs as you, in your environment, and
only the recorder goes through *sudo*(8). Recording needs Linux 6.1 or later
with BTF.

It prints a line with "recording" when it is ready, and ends with what the log
holds, what it lacks, and its warnings. A log holds the program's data, and has
mode 0600.

# OPTIONS

Sizes take K, M, G or T, and times ms, s, m or h.

*-o*, *--output* _FILE_
	The log (oplog.db). An existing one is kept as _FILE_.old. If it is
	deleted during the recording, it is put back at the end.

*-p*, *--pid* _PID_
	Attach to a running process, until it ends or Ctrl-C.

*--values* full|summary|none
	Keep each array's elements and summary (the default), only its summary,
	or only its type and shape.

*--budget* _SIZE_
	Keep at most this many bytes of values (2G), and summaries of the rest.

*--keep* *both*|*first*|*last*
	Spend the budget on the run's start, on its end and the ops before its
	first NaN, failure, crash or hang, or on both (the default).

*--every* _N_
	Copy elements only in every Nth iteration. The other ops are still listed.

*--op* _GLOB_, *--from* _N_, *--to* _N_
	Keep values and calls only for ops of that name, and with ids in that
	range. The others are still listed.

*--memory*
	Also follow off-heap allocations and the lives of arrays, for leaks and stale
	arrays.

*--duration* _TIME_
	Stop after this long. The program runs on.

*--hang-after* _TIME_
	Report an op that has run this long, with its native stacks.

*--trace-calls* _GLOB_
	Record the calls of libnd4j's functions whose demangled names match. It
	can be repeated, and '!_GLOB_' leaves some out.

*--max-calls* _N_
	Keep at most this many calls (1000000).

*--dry-run*
	List the functions that *--trace-calls* picks. A command is run until it
	has loaded libnd4j, and is then ended.

*--source* _PATH_
	Keep this folder, -sources.jar or source file in the log.

*--skip* _PREFIX_, *--clear-skips*
	Add a class prefix that is never an op's site, and drop the default ones.

*--package* _PREFIX_
	Add a class prefix of your own code, by whose lines ops are named.

*--keep-command*
	Store command lines as they are, with any secrets in them. Otherwise all
	that is not known to be harmless is stored as \*\*\*.

*--no-scopes*
	Record no layers, phases, iterations or tests, and read no Java object.

*--perf-map*
	Name Java frames from the perf map, not from HotSpot's tables.

*--classic-uprobes*
	Attach probes one by one, as on kernels before 6.10.

*--check*
	Test this machine and, with *-p*, that process. Record nothing.

*-h*, *--help*, *--version*
	Explain the options, or print the version.

# SIGNALS

SIGUSR1 reports every op that is running. Others are passed on to a launched
command.

# ENVIRONMENT

*OPLOG_DEBUG*
	If set, libbpf's and the kernel verifier's messages are shown.

# EXIT STATUS

A launch exits with its command's status, and *--check* with 1 if a test fails.
An error of its own gives 2, and so does a launch whose command succeeds but
whose log is lost.

# EXAMPLES

```
oplog-bpf -o before.db --source src -- java -jar app.jar
oplog-bpf --values summary -- mvn test
sudo oplog-bpf -p 4711 --hang-after 10s
```

# SEE ALSO

*oplog*(1), *oplog-compare*(1), *oplog-export*(1), *oplog-index*(1), and
recording.md in share/doc/oplog/docs.
