oplog-export(1)

# NAME

oplog-export - write a recorded ND4J run for other tools

# SYNOPSIS

*oplog-export* [_OPTION_...] _LOG_

# DESCRIPTION

Writes the ops of a log from *oplog-bpf*(1), or of a folder of them. What the log
has lost, and what a format has to leave out, is said on standard error. Files
are private, as logs are.

# OPTIONS

*--format* _FORMAT_
	One of those below.

*-o*, *--output* _PATH_
	The folder, or a file in place of standard output.

*--no-values*
	Leave the elements out of *jsonl*.

*--weight* time|peak|end
	Weigh *flame* by time, or by the bytes that are live at the peak or at the
	end of a run that was recorded with *--memory*.

*--op* _GLOB_, *--from* _N_, *--to* _N_
	Only ops of that name, and with ids in that range.

*--layer* _GLOB_, *--phase* _PHASE_, *--iteration* _N_[-_M_], *--variable* _GLOB_, *--test* _GLOB_
	Only ops of that layer, phase, iteration, SameDiff variable or test.

*--class*, *--exclude*, *--line*, *--thread*, *--process*, *--host*, *--executor*, *--application*, *--type*, *--shape*, *--status*, *--slower*, *--faster*
	The other filters of *oplog*(1), which *--help* explains.

*-h*, *--help*, *--version*
	Explain the options, or print the version.

# FORMATS

*json*
	The ND4J Log Analyzer's folder, jsonReports. This is the default.

*html*
	A page with the warnings, the loss, each layer's course and time, and the ops.

*jsonl*
	One op a line.

*npy*
	A folder, arrays, with a NumPy file for each array.

*perfetto*
	A timeline for Perfetto's or Chrome's trace viewer.

*flame*
	Folded stacks, weighted by nanoseconds or by live bytes.

*java*
	A program that runs one op again, and exits 0 if the result matches. The op
	may be a custom op, a legacy op, *sort* or *sortTad*.

*calls*
	A line for each entry and exit of a traced function.

*index*
	The log's sources, as JSON.

# EXIT STATUS

0, or 2 after an error.

# EXAMPLES

```
oplog-export --format jsonl oplog.db | jq .op
oplog-export --format java --from 44 --to 44 -o Op44.java oplog.db
```

# SEE ALSO

*oplog*(1), *oplog-bpf*(1), and exporting.md and format.md in
share/doc/oplog/docs.
