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
