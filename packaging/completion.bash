# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Completion for rdma-qperr.

_rdma_qperr_words() {
	local filters='dev owner peer cause since until'

	case $1 in
	'') echo list show watch incidents probe merge scan explain decode dump metrics doctor drill \
		collect baseline help -j -p -d -V ;;
	list) echo "--all --from $filters" ;;
	watch) echo "--count --from $filters" ;;
	incidents) echo "--from $filters" ;;
	scan) echo "--force $filters" ;;
	dump) echo "-o --redact --from --config $filters" ;;
	show | explain) echo --from ;;
	merge) echo --html -o ;;
	decode) echo status event reject syndrome cqe terminate timeout ;;
	metrics) echo -o --from ;;
	doctor) echo --from --config ;;
	drill | collect) echo --config ;;
	esac
}

_rdma_qperr() {
	local word command='' words devices=(/sys/class/rdma_qperr/*/)

	devices=("${devices[@]%/}")
	[[ -d ${devices[0]} ]] || devices=()
	for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
		[[ $command || $word == -* ]] || command=$word
	done
	case $command:${COMP_WORDS[COMP_CWORD - 1]} in
	*:--from | *:-o | *:--config) return ;;
	*:dev | *:--dev | drill:drill) words=${devices[*]##*/} ;;
	help:*) words=$(_rdma_qperr_words '') ;;
	*) words=$(_rdma_qperr_words "$command") ;;
	esac
	word=${COMP_WORDS[COMP_CWORD]}
	# With no reply, the shell offers files.
	[[ $word != -* && $command =~ ^(explain|merge)$ ]] && return
	mapfile -t COMPREPLY < <(compgen -W "$words --help" -- "$word")
}

complete -o default -F _rdma_qperr rdma-qperr
