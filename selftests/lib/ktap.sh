# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Test cases, assertions and their KTAP output.
# shellcheck disable=SC2034 # for lib.sh

KTAP_COUNT=0 KTAP_PASSED=0 KTAP_FAILED=0 KTAP_STOPPED='' CASE_FAILED='' CASE_SKIPPED=''

# Results go to a copy of standard output, which a case's redirections do not reach.
ktap_start() {
	exec {KTAP_FD}>&1
	echo "KTAP version 1" >&"$KTAP_FD"
}

ktap_result() {
	KTAP_COUNT=$((KTAP_COUNT + 1))
	case $1:$2 in
	ok:*' # SKIP '*) ;;
	ok:*) KTAP_PASSED=$((KTAP_PASSED + 1)) ;;
	*) KTAP_FAILED=$((KTAP_FAILED + 1)) ;;
	esac
	echo "$1 $KTAP_COUNT $2" >&"$KTAP_FD"
}

ktap_finish() {
	((KTAP_COUNT)) || ktap_result "not ok" "the test checked nothing"
	echo "1..$KTAP_COUNT" >&"$KTAP_FD"
	exit $((KTAP_FAILED ? 1 : KTAP_PASSED ? 0 : 4))
}

# diag TEXT...: a comment, of any number of lines.
diag() {
	local text=$*

	echo "# ${text//$'\n'/$'\n'# }" >&"$KTAP_FD"
}

# check NAME COMMAND...: one case, run in this shell. It fails if COMMAND does, or
# if any assertion in it did: a failed assertion does not end the case.
check() {
	local case_status=0 case_start=$SECONDS

	CASE_FAILED='' CASE_SKIPPED=''
	"${@:2}" || case_status=$?
	((SECONDS - case_start < 15)) || diag "this took $((SECONDS - case_start)) s"
	if [[ $CASE_SKIPPED && -z $CASE_FAILED ]]; then
		skip "$1" "$CASE_SKIPPED"
	elif [[ $CASE_FAILED ]] || ((case_status)); then
		[[ $CASE_FAILED ]] || diag "$2 returned $case_status"
		ktap_result "not ok" "$1"
	else
		ktap_result ok "$1"
	fi
}

# skip NAME REASON: in place of a check.
skip() {
	ktap_result ok "$1 # SKIP $2"
}

# skip_case REASON: inside a check; follow it with "return".
skip_case() {
	CASE_SKIPPED=$1
}

# skip_all REASON: ends the test.
skip_all() {
	skip "${0##*/}" "$1"
	exit 0
}

# fail MESSAGE: fails the running case, or counts as a failed case of its own.
fail() {
	local IFS=' '

	diag "$*"
	if [[ " ${FUNCNAME[*]} " == *' check '* ]]; then
		CASE_FAILED=yes
	else
		ktap_result "not ok" "${1%%$'\n'*}"
	fi
	return 1
}

# must COMMAND...: a step without which the rest of the test means nothing.
must() {
	"$@" && return 0
	ktap_result "not ok" "set-up failed: $*"
	KTAP_STOPPED=yes
	exit 1
}

# require_command NAME...
require_command() {
	local name

	for name; do
		command -v "$name" >/dev/null || skip_all "needs the program $name"
	done
}

# expect COMMAND...
expect() {
	"$@" || fail "failed: $*"
}

# expect_not COMMAND...
expect_not() {
	! "$@" || fail "should have failed: $*"
}

# expect_equal WHAT ACTUAL EXPECTED
expect_equal() {
	[[ $2 == "$3" ]] || fail "$1 is '$2', expected '$3'"
}

# expect_match WHAT ACTUAL GLOB
expect_match() {
	# shellcheck disable=SC2053 # it is a pattern
	[[ $2 == $3 ]] || fail "$1 is '$2', expected '$3'"
}

# expect_number WHAT ACTUAL -lt|-le|-eq|-ge|-gt LIMIT
expect_number() {
	test "$2" "$3" "$4" 2>/dev/null || fail "$1 is '$2', expected $3 $4"
}
