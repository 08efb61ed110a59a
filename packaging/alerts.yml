# SPDX-License-Identifier: GPL-2.0
# Example alerts for Prometheus, on the output of "rdma-qperr metrics".
groups:
  - name: rdma_qperr
    rules:
      - alert: RdmaQueuePairFailed
        expr: increase(rdma_qperr_failures_total[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: "QPs failed on {{ $labels.instance }} {{ $labels.device }}"
          description: "Run 'rdma-qperr incidents' there."
      - alert: RdmaRecorderDown
        expr: rdma_qperr_up == 0
        for: 15m
        labels:
          severity: info
        annotations:
          summary: "rdma_qperr is not recording on {{ $labels.instance }}"
      - alert: RdmaQueuePairStalled
        expr: rdma_qperr_stalled_qps > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "QPs make no progress on {{ $labels.instance }}"
          description: "Run 'rdma-qperr incidents' there."
      - alert: RdmaRecorderBlind
        expr: >-
          rdma_qperr_queries_enabled == 0 or rdma_qperr_failed_hooks > 0
          or increase(rdma_qperr_unverified_closes_total[1h]) > 0
        labels:
          severity: info
        annotations:
          summary: "Failures may go unseen on {{ $labels.instance }}"
          description: "Run 'rdma-qperr doctor' there."
      - alert: RdmaDumpsWait
        expr: rdma_qperr_pending_dumps > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Dumps cannot reach the disk of {{ $labels.instance }}, and a reboot loses them"
          description: "Run 'rdma-qperr doctor' there."
      - alert: RdmaMetricsStale
        expr: time() - node_textfile_mtime_seconds{file=~".*rdma_qperr.prom"} > 900
        labels:
          severity: info
        annotations:
          summary: "rdma-qperr-metrics.timer has stopped on {{ $labels.instance }}"
