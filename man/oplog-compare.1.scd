oplog-compare(1)

# NAME

oplog-compare - say whether two ND4J runs agree, and which op is to blame

# SYNOPSIS

*oplog-compare* [_OPTION_...] _A_ _B_

# DESCRIPTION

Aligns the ops of two runs, and names each that makes a difference and does
not only inherit one, with its line. _A_ and _B_ are logs from *oplog-bpf*(1),
folders of them, or the ND4J Log Analyzer's folders of JSON.

# OPTIONS

*--json*
	Print one JSON object.

*--html* _FILE_
	Also write a self-contained page.

*--junit* _FILE_
	Also write the verdict, and that of each test, as JUnit cases for a CI server.

*--reports* _DIR_
	Also write the Log Analyzer's reports. For folders of JSON they go to the
	current folder by default.

*--write-accept* _FILE_
	Write a file that accepts the causes found, to edit and commit.

*--accept* _FILE_
	Let the causes that this file names pass, and what descends only from them.

*--a-only* _FILTERS_, *--b-only* _FILTERS_
	Compare only the ops of A, or of B, that pass these filters of *oplog*(1),
	given as one argument: '--iteration 5'. A and B may be the same log.

*--replay*
	Settle the ops that drift or an earlier cause leaves unverified, by running
	each run's on the other's libnd4j, as *oplog-replay*(1) does.

*--rtol* _X_, *--atol* _X_
	Let rounding noise grow to this share of an array's L2 norm (1e-3), and by
	this much an element, as a root mean square (0). They excuse no cause.

*-h*, *--help*, *--version*
	Explain the options, or print the version.

# EXIT STATUS

*0*
	_identical_: the same ops and the same bits. Or _noise_: the results agree
	within rounding. Or _accepted_: every cause is one that *--accept* names.

*1*
	_different_: something changed a result, or how the run ended. Or _drift_:
	rounding noise grew past the tolerance.

*2*
	A usage error, or a file that cannot be used.

*3*
	_incomplete_: no difference was found, but ops or values are missing.

# EXAMPLES

```
oplog-compare --html report.html before.db after.db
oplog-compare --json before.db after.db | jq .cause.a.caller
```

# SEE ALSO

*oplog*(1), *oplog-bpf*(1), and comparing.md, verdicts.md and gate.md in
share/doc/oplog/docs.
