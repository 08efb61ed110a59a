# SPDX-License-Identifier: GPL-2.0
# For "promtool test rules": in each incident, the only host that an alert names is the culprit.
rule_files: [../../packaging/alerts.yml]
tests:
  - name: a port dies
    interval: 1m
    input_series:
      - {series: 'rdma_qperr_failures_total{instance="victim"}', values: 0x14 8x10}
      - {series: 'rdma_qperr_stalled_qps{instance="victim"}', values: 0x5 8x20}
      - {series: 'rdma_qperr_retained_failures{instance="victim",verdict="peer_went_silent"}', values: _x15 8x10}
      - {series: 'rdma_qperr_unfit{instance="culprit",reason="port_down"}', values: _x15 1x10}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 18m
        exp_samples:
          - {labels: '{alertname="RdmaHostUnfit",instance="culprit"}', value: 1}
          - {labels: '{alertname="RdmaQueuePairFailed"}', value: 1}
          - {labels: '{alertname="RdmaQueuePairStalled"}', value: 1}
  - name: a host dies, and an idle one is switched off
    interval: 1m
    input_series:
      - {series: 'rdma_qperr_failures_total{instance="victim"}', values: 0x14 8x10}
      - {series: 'up{instance="victim"}', values: 1x25}
      - {series: 'rdma_qperr_live_qps{instance="victim"}', values: 64x25}
      - {series: 'up{instance="culprit"}', values: 1x14 0x10}
      - {series: 'rdma_qperr_live_qps{instance="culprit"}', values: 64x14 stale}
      - {series: 'up{instance="idle"}', values: 1x14 0x10}
      - {series: 'rdma_qperr_live_qps{instance="idle"}', values: 2x14 stale}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{instance!=""})
        eval_time: 18m
        exp_samples:
          - {labels: '{alertname="RdmaHostSilent",instance="culprit"}', value: 1}
  - name: a program overruns its CQ, as another did long ago
    interval: 1m
    input_series:
      - {series: 'rdma_qperr_retained_failures{instance="culprit",verdict="cq_overrun"}', values: _x15 1x20}
      - {series: 'rdma_qperr_retained_failures{instance="earlier",verdict="cq_overrun"}', values: 3x35}
      - {series: 'rdma_qperr_retained_failures{instance="victim",verdict="undetermined"}', values: _x15 1x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{instance!=""})
        eval_time: 18m
        exp_samples:
          - {labels: '{alertname="RdmaProgramFault",instance="culprit"}', value: 1}
      - expr: ALERTS
        eval_time: 30m
        exp_samples: []
  - name: one rank crashes, and another job's rank is stopped
    interval: 1m
    input_series:
      - {series: 'rdma_qperr_last_crash_timestamp_seconds{instance="crashed"}', values: _x15 900x10}
      - {series: 'rdma_qperr_last_crash_timestamp_seconds{instance="earlier"}', values: 60x25}
      - {series: 'rdma_qperr_frozen_qps{instance="stopped"}', values: 0x5 4x20}
      - {series: 'rdma_qperr_frozen_qps{instance="victim"}', values: 0x25}
      - {series: 'rdma_qperr_stalled_qps{instance="victim"}', values: 0x5 4x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{instance!=""})
        eval_time: 18m
        exp_samples:
          - {labels: '{alertname="RdmaProcessCrashed",instance="crashed"}', value: 1}
          - {labels: '{alertname="RdmaProcessFrozen",instance="stopped"}', value: 1}
