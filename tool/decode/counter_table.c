// SPDX-License-Identifier: GPL-2.0
/* The names are from the drivers' sources. The limits are judgement, and were not measured. */
#include <fnmatch.h>
#include <math.h>

#include "base/memory.h"
#include "base/text.h"
#include "decode/counter_table.h"

#define LIMIT_SECONDS 120
#define DAMAGED 10
/* Congestion control marks packets on a healthy fabric too: 10,000 a second. */
#define MARKS (10000ULL * LIMIT_SECONDS)
/* A tenth of the time, in microseconds; and in the longest pauses of a 100 Gb/s link. */
#define PAUSED_US (100000ULL * LIMIT_SECONDS)
#define PAUSES (300ULL * LIMIT_SECONDS)
#define DISCARDS (100ULL * LIMIT_SECONDS)

static const struct counter_row standard[] = {
	{ "symbol_error", COUNTS_BAD_SIGNAL, DAMAGED, 16 },
	{ "link_error_recovery", COUNTS_BAD_SIGNAL, 2, 8 },
	{ "local_link_integrity_errors", COUNTS_BAD_SIGNAL, 1, 4 },
	{ "port_rcv_errors", COUNTS_CORRUPTION, DAMAGED, 16 },
	{ "link_downed", COUNTS_FLAPS, 2, 8 },
	/* A tick's length is the adapter's own. This is half of what the counter holds. */
	{ "port_xmit_wait", COUNTS_CONGESTION, 1ULL << 31, 32 },
	/* These rise while the port is down, too. */
	{ "port_xmit_discards", COUNTS_OTHER, 0, 16 },
	{ "excessive_buffer_overrun_errors", COUNTS_OTHER, 0, 4 },
	{ "port_rcv_remote_physical_errors", COUNTS_OTHER, 0, 16 },
	{ "port_rcv_switch_relay_errors", COUNTS_OTHER, 0, 16 },
	{ "port_xmit_constraint_errors", COUNTS_OTHER, 0, 8 },
	{ "port_rcv_constraint_errors", COUNTS_OTHER, 0, 8 },
	{ "VL15_dropped", COUNTS_OTHER, 0, 16 },
	{}
};

static const struct counter_row interface[] = { { "rx_crc_errors", COUNTS_CORRUPTION, DAMAGED },
						/* Down, up, and down again. */
						{ "carrier_changes", COUNTS_FLAPS, 3 },
						{} };

/* rxe and siw run over any adapter, so these go by no RDMA driver. */
static const struct counter_row ethtool[] = {
	/* mlx5 */
	{ "rx_crc_errors_phy", COUNTS_CORRUPTION, DAMAGED },
	{ "rx_symbol_err_phy", COUNTS_CORRUPTION, DAMAGED },
	{ "rx_pcs_symbol_err_phy", COUNTS_BAD_SIGNAL, DAMAGED },
	{ "rx_corrected_bits_phy" },
	{ "link_down_events_phy", COUNTS_FLAPS, 2 },
	{ "module_bad_shorted" },
	{ "module_high_temp" },
	{ "rx_pause_ctrl_phy", COUNTS_CONGESTION, PAUSES },
	{ "rx_prio[0-7]_pause", COUNTS_CONGESTION, PAUSES },
	{ "rx_prio[0-7]_pause_duration", COUNTS_CONGESTION, PAUSED_US },
	{ "rx_global_pause_duration", COUNTS_CONGESTION, PAUSED_US },
	{ "tx_pause_ctrl_phy", COUNTS_SLOW_RECEIVER, PAUSES },
	{ "tx_prio[0-7]_pause", COUNTS_SLOW_RECEIVER, PAUSES },
	{ "tx_prio[0-7]_pause_duration", COUNTS_SLOW_RECEIVER, PAUSED_US },
	{ "tx_global_pause_duration", COUNTS_SLOW_RECEIVER, PAUSED_US },
	{ "tx_pause_storm_error_events", COUNTS_SLOW_RECEIVER, 1 },
	{ "rx_discards_phy", COUNTS_SLOW_RECEIVER, DISCARDS },
	{ "outbound_pci_stalled_wr_events" },
	/* bnxt_en */
	{ "rx_fcs_err_frames", COUNTS_CORRUPTION, DAMAGED },
	{ "rx_fec_uncorrectable_blocks", COUNTS_BAD_SIGNAL, DAMAGED },
	{ "rx_pcs_symbol_err", COUNTS_BAD_SIGNAL, DAMAGED },
	{ "rx_fec_corrected_blocks" },
	{ "link_down_events", COUNTS_FLAPS, 2 },
	{ "rx_pause_frames", COUNTS_CONGESTION, PAUSES },
	{ "rx_pfc_frames", COUNTS_CONGESTION, PAUSES },
	{ "tx_pause_frames", COUNTS_SLOW_RECEIVER, PAUSES },
	{ "tx_pfc_frames", COUNTS_SLOW_RECEIVER, PAUSES },
	/* ice */
	{ "rx_crc_errors.nic", COUNTS_CORRUPTION, DAMAGED },
	{ "link_xoff_rx.nic", COUNTS_CONGESTION, PAUSES },
	{ "rx_priority_[0-7]_xoff.nic", COUNTS_CONGESTION, PAUSES },
	{ "link_xoff_tx.nic", COUNTS_SLOW_RECEIVER, PAUSES },
	{ "tx_priority_[0-7]_xoff.nic", COUNTS_SLOW_RECEIVER, PAUSES },
	/* i40e */
	{ "port.rx_crc_errors", COUNTS_CORRUPTION, DAMAGED },
	{ "port.link_xoff_rx", COUNTS_CONGESTION, PAUSES },
	{ "port.rx_priority_[0-7]_xoff_rx", COUNTS_CONGESTION, PAUSES },
	{ "port.link_xoff_tx", COUNTS_SLOW_RECEIVER, PAUSES },
	{ "port.tx_priority_[0-7]_xoff_tx", COUNTS_SLOW_RECEIVER, PAUSES },
	{}
};

/* Recent bnxt_re has taken over mlx5's names for these. */
static const struct counter_row mlx5_and_bnxt_re[] = {
	{ "packet_seq_err", COUNTS_LOSS, 1 },
	{ "implied_nak_seq_err", COUNTS_LOSS, 1 },
	{ "out_of_sequence", COUNTS_LOSS, 1 },
	{ "local_ack_timeout_err", COUNTS_ACK_TIMEOUTS, 1 },
	{ "rnr_nak_retry_err", COUNTS_RNR, 1 },
	{ "out_of_buffer", COUNTS_RNR, 1 },
	{ "np_ecn_marked_roce_packets", COUNTS_CONGESTION, MARKS },
	{ "rp_cnp_handled", COUNTS_CONGESTION, MARKS },
	{ "duplicate_request" },
	{ "req_cqe_error" },
	{ "resp_cqe_error" },
	{ "resp_local_length_error" },
	{ "req_remote_invalid_request" },
	{ "req_remote_access_errors" },
	{ "resp_remote_access_errors" },
	{}
};

static const struct counter_row mlx5[] = { { "roce_adp_retrans", COUNTS_ACK_TIMEOUTS, 1 },
					   { "req_transport_retries_exceeded", COUNTS_ACK_TIMEOUTS,
					     1 },
					   { "req_rnr_retries_exceeded", COUNTS_RNR, 1 },
					   { "rx_icrc_encapsulated" },
					   {} };

static const struct counter_row mlx4[] = { { "[rs]q_num_oos", COUNTS_LOSS, 1 },
					   { "sq_num_to", COUNTS_ACK_TIMEOUTS, 1 },
					   { "sq_num_tree", COUNTS_ACK_TIMEOUTS, 1 },
					   { "[rs]q_num_rnr", COUNTS_RNR, 1 },
					   { "sq_num_rree", COUNTS_RNR, 1 },
					   { "[rs]q_num_l*e" },
					   { "[rs]q_num_r[aio]*e" },
					   { "rq_num_dup" },
					   { "num_cqovf" },
					   {} };

static const struct counter_row bnxt_re[] = { { "seq_err_naks_rcvd", COUNTS_LOSS, 1 },
					      { "oos_drop_count", COUNTS_LOSS, 1 },
					      { "to_retransmits", COUNTS_ACK_TIMEOUTS, 1 },
					      { "max_retry_exceeded", COUNTS_ACK_TIMEOUTS, 1 },
					      { "rnr_naks_rcvd", COUNTS_RNR, 1 },
					      { "rx_out_of_buffer", COUNTS_RNR, 1 },
					      { "rx_ecn_marked_pkts", COUNTS_CONGESTION, MARKS },
					      { "rx_cnp_pkts", COUNTS_CONGESTION, MARKS },
					      { "[rt]x_roce_errors" },
					      { "[rt]x_roce_discards" },
					      { "recoverable_errors" },
					      { "unrecoverable_err" },
					      { "missing_resp" },
					      { "bad_resp_err" },
					      { "local_qp_op_err" },
					      { "local_protection_err" },
					      { "mem_mgmt_op_err" },
					      { "remote_*_err" },
					      { "dup_req" },
					      { "res_*" },
					      {} };

/* A TCP segment is sent again after a loss or a timeout, and these do not say which. */
static const struct counter_row irdma[] = { { "tcpRetransSegs", COUNTS_LOSS, 1 },
					    { "RetransSegs", COUNTS_LOSS, 1 },
					    { "Nak Sequence Error*", COUNTS_LOSS, 1 },
					    { "Rcvd Out of order packets", COUNTS_LOSS, 1 },
					    { "RNR sent", COUNTS_RNR, 1 },
					    { "RNR received", COUNTS_RNR, 1 },
					    { "RxECNMrkd", COUNTS_CONGESTION, MARKS },
					    { "cnpHandled", COUNTS_CONGESTION, MARKS },
					    { "ip[46]InDiscards" },
					    { "ip[46]InTruncatedPkts" },
					    { "ip[46]OutNoRoutes" },
					    { "*InOptErrors" },
					    { "*InProtoErrors" },
					    { "rxVlanErrors" },
					    {} };

static const struct counter_row cxgb4[] = { { "ip[46]RetransSegs", COUNTS_LOSS, 1 }, {} };

static const struct counter_row efa[] = { { "retrans_timeout_events", COUNTS_ACK_TIMEOUTS, 1 },
					  { "unresponsive_remote_events" },
					  { "impaired_remote_conn_events" },
					  { "rx_drops" },
					  { "rdma_*_wr_err" },
					  {} };

static const struct counter_row erdma[] = { { "*_drop_cnt" }, {} };
static const struct counter_row hns[] = { { "*_err_pkt" }, {} };

/* Its link_downed can count one outage twice, so the interface's carrier stands in for it. */
static const struct counter_row rxe[] = { { "rcvd_seq_err", COUNTS_LOSS, 1 },
					  { "out_of_seq_request", COUNTS_LOSS, 1 },
					  { "completer_retry_err", COUNTS_ACK_TIMEOUTS, 1 },
					  { "retry_exceeded_err", COUNTS_ACK_TIMEOUTS, 1 },
					  { "rcvd_rnr_err", COUNTS_RNR, 1 },
					  { "send_rnr_err", COUNTS_RNR, 1 },
					  { "retry_rnr_exceeded_err", COUNTS_RNR, 1 },
					  { "duplicate_request" },
					  { "send_err" },
					  {} };

static const struct {
	enum counter_place place;
	const char *driver; /* NULL for all */
	const struct counter_row *rows;
} tables[] = {
	{ IN_COUNTERS, NULL, standard },
	{ IN_INTERFACE, NULL, interface },
	{ IN_ETHTOOL, NULL, ethtool },
	{ IN_HW_COUNTERS, "mlx5", mlx5_and_bnxt_re },
	{ IN_HW_COUNTERS, "mlx5", mlx5 },
	{ IN_HW_COUNTERS, "mlx4", mlx4 },
	{ IN_HW_COUNTERS, "bnxt_re", mlx5_and_bnxt_re },
	{ IN_HW_COUNTERS, "bnxt_re", bnxt_re },
	{ IN_HW_COUNTERS, "irdma", irdma },
	{ IN_HW_COUNTERS, "cxgb4", cxgb4 },
	{ IN_HW_COUNTERS, "efa", efa },
	{ IN_HW_COUNTERS, "erdma", erdma },
	{ IN_HW_COUNTERS, "hns", hns },
	{ IN_HW_COUNTERS, "rxe", rxe },
};

static const struct counter_row *row_named(const struct counter_row *row, const char *name)
{
	while (row->name && fnmatch(row->name, name, 0))
		row++;
	return row->name ? row : NULL;
}

const struct counter_row *counter_in(enum counter_place place, const char *name)
{
	const struct counter_row *row = NULL;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(tables) && !row; i++) {
		if (tables[i].place == place)
			row = row_named(tables[i].rows, name);
	}
	return row;
}

const struct counter_row *counter_on(const char *driver, const char *name)
{
	const struct counter_row *row = NULL;
	size_t i;

	for (i = 0; i < ARRAY_SIZE(tables) && !row; i++) {
		if (!tables[i].driver || equals(tables[i].driver, driver))
			row = row_named(tables[i].rows, name);
	}
	return row;
}

bool counter_is_full(const struct counter_row *row, uint64_t value)
{
	return row && row->bits && value == (1ULL << row->bits) - 1;
}

bool exceeds_limit(const struct counter_row *row, uint64_t rise, double seconds)
{
	/* One is worth knowing of, however long it took. */
	if (row->limit == 1)
		return rise;
	return row->limit && (double)rise >= (double)row->limit * fmax(1, seconds / LIMIT_SECONDS);
}

const char *counter_kind_name(enum counter_kind kind)
{
	static const char *const names[COUNTER_KINDS] = {
		[COUNTS_CORRUPTION] = "corruption",
		[COUNTS_BAD_SIGNAL] = "bad_signal",
		[COUNTS_FLAPS] = "flaps",
		[COUNTS_CONGESTION] = "congestion",
		[COUNTS_SLOW_RECEIVER] = "slow_receiver",
		[COUNTS_LOSS] = "loss",
		[COUNTS_ACK_TIMEOUTS] = "ack_timeouts",
		[COUNTS_RNR] = "rnr",
	};

	return names[kind];
}
