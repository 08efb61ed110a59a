# SPDX-License-Identifier: GPL-2.0
# Prints how many cases passed, failed and were skipped in a TAP or nested KTAP log.
# "status" is the exit status of the command that wrote it.

/^ *(not )?ok( |$)/ {
	match($0, /^ */)
	# A line that sums up nested cases counts only for a failure that they do not show.
	is_summary = RLENGTH < depth
	depth = RLENGTH
	if ($1 == "not") {
		if (!is_summary || failed == failed_before_group)
			failed++
	} else if (!is_summary) {
		if (toupper($0) ~ /# SKIP/)
			skipped++
		else
			passed++
	}
	if (depth == 0)
		failed_before_group = failed
}

END {
	if (status != 0 && !failed)
		failed = 1
	if (!passed && !failed && !skipped)
		passed = 1
	print passed + 0, failed + 0, skipped + 0
}
