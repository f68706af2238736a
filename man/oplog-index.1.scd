oplog-index(1)

# NAME

oplog-index - keep source code in the log of an ND4J run

# SYNOPSIS

*oplog-index* [_OPTION_...] _LOG_ [_PATH_...]

# DESCRIPTION

Puts Java, Kotlin, Scala and Groovy sources into a log, before or after
recording, so that each op is shown with its line of source. A _PATH_ is a
folder, a -sources.jar or a source file. With none, what has changed is read
again. A missing log is created.

An op's site is the first frame of its stack whose class starts with none of the
log's skipped prefixes. Changing those works out every site again.

# OPTIONS

*--trace* _FILE_
	Print a Java stack trace with each frame's source, and mark its site. *-* is
	standard input.

*--forget* _PATH_
	Drop the sources at or under this path.

*--skip* _PREFIX_
	Add a skipped prefix.

*--clear-skips*, *--default-skips*
	Start from no prefixes, or from the default ones.

*--list-skips*
	Print the log's skipped prefixes.

*--package* _PREFIX_, *--default-packages*
	Name each op by its first line in classes with these prefixes, or by the
	default rule again.

*-h*, *--help*, *--version*
	Explain the options, or print the version.

# EXIT STATUS

0, or 2 after an error.

# EXAMPLES

```
oplog-index oplog.db src lib-sources.jar
oplog-index oplog.db --trace crash.txt
```

# SEE ALSO

*oplog*(1), *oplog-bpf*(1), and sources.md in share/doc/oplog/docs.
