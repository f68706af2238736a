oplog-replay(1)

# NAME

oplog-replay - run the ops of a recorded ND4J run again

# SYNOPSIS

*oplog-replay* [*--on* _PATH_]... [_OPTION_...] _LOG_

# DESCRIPTION

Runs the ops of a log from *oplog-bpf*(1) again, with no JVM and no privileges.
With no *--on* it uses the release that was recorded, and varies one thing at a
time that should not matter. An op whose result moves by more than rounding is a
finding. With *--on* it lists the ops that behave differently on each library,
and their times.

The ops run in a child process that has no network and can write no file.

# OPTIONS

*--on* _PATH_
	A release such as M1.1, a folder of jars, a jar of nd4j-native, or a
	libnd4jcpu.so. Give it once for each library.

*--all*
	Take every op, and not a few of each op, shape and stack.

*--check* _CHECK_
	Make only this check. It may be given several times.

*--timeout* _TIME_
	Give up on an op after this long. The default is 5s, or 50 times what the
	op took when it was recorded.

*--memory-limit* _SIZE_
	Let libnd4j allocate this much. The default is half of the machine's memory.

*--json*
	Print one JSON object.

*--op*, *--from*, *--to*, *--layer*, *--phase*, *--iteration*, *--variable*, *--test*, *--class*, *--exclude*, *--line*, *--thread*, *--process*, *--host*, *--executor*, *--application*, *--type*, *--shape*, *--status*, *--slower*, *--faster*
	The filters of *oplog*(1), which *--help* explains.

*-h*, *--help*, *--version*
	Explain the options, or print the version.

# CHECKS

*repeat*
	The op as it was recorded.

*layout*
	With contiguous arrays.

*precision*
	In float64.

*threads*
	On another number of threads.

*unwritten*
	With something else than zeros in its output.

# EXIT STATUS

0 with no finding, 1 with any, 2 after an error, and 3 if nothing could be
replayed.

# EXAMPLES

```
oplog-replay run.db
oplog-replay --on beta7 --on M1.1 --on M2.1 run.db
```

# SEE ALSO

*oplog-compare*(1), *oplog-bpf*(1), and replaying.md in share/doc/oplog/docs.
