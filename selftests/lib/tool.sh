# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Running rdma-qperr, and reading its answers.

TOOL=$SELFTESTS/../tool/rdma-qperr ANSWER=''
TOOL_RUN=/run/rdma-qperr

# Hides whatever an installed collector keeps there.
tool_prepare() {
	require_command jq
	[[ -x $TOOL ]] || skip_all "needs the tool; run make"
	[[ -d $TOOL_RUN ]] || { must mkdir "$TOOL_RUN" && defer rmdir "$TOOL_RUN"; }
	must mount -t tmpfs -o mode=700 tmpfs "$TOOL_RUN"
	defer umount "$TOOL_RUN"
}

# tool ARGUMENT...: it must succeed. Sets $ANSWER.
tool() {
	ANSWER=$("$TOOL" "$@" 2>"$SCRATCH/complaint") ||
		fail "rdma-qperr $*: $(<"$SCRATCH/complaint")"$'\n'"$ANSWER"
}

# tool_refuses GLOB COMMAND...: it exits with 1, and says that.
tool_refuses() {
	ANSWER=$("${@:2}" 2>&1)
	expect_equal "the exit status" $? 1
	expect_match "the message" "$ANSWER" "$1"
}

# expect_answer JQ_FILTER GLOB: of the last answer, which is JSON.
expect_answer() {
	expect_match "$1" "$(jq -rc "$1" <<<"$ANSWER")" "$2" || diag "$ANSWER"
}
