# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The mlx5 companion's own code, on a fake adapter behind each rxe device.
# shellcheck disable=SC2034 # for the tests

FAKE=/sys/module/qperr_mlx5_fake/parameters
EQE_CQ_ERROR=0x04 EQE_QP_FATAL=0x05 EQE_QP_ACCESS_ERROR=0x11

# fake_set NAME=VALUE...
fake_set() {
	local pair

	for pair; do
		must put "$FAKE/${pair%%=*}" "${pair#*=}"
	done
}

# fake_restart [PARAMETER=VALUE]...: with no records, and no back-off in force.
fake_restart() {
	must module_unload qperr_mlx5_fake
	qperr_reload "$@"
	test_module_load mlx5_fake
}

# expect_commands COUNT: the firmware has been asked that often, and never wrongly.
expect_commands() {
	expect_equal "firmware commands" "$(<"$FAKE/commands")" "$1"
	expect_equal "malformed commands" "$(<"$FAKE/bad_commands")" 0
}
