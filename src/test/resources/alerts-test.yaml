# For promtool test rules. Plan "well" runs without a fault, and raises no alert.
rule_files: [../../../samples/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'kafka_rf_running{plan="well"}', values: 1+0x130}
      - {series: 'kafka_rf_updated_timestamp_seconds{plan="well"}', values: 0+60x130}
      - {series: 'kafka_rf_stalled_partitions{plan="well"}', values: 0+0x130}
      - {series: 'kafka_rf_borrowed_settings{plan="well"}', values: 8+0x130}
      - {series: 'kafka_rf_min_isr_held{plan="well",topic="t"}', values: 1+0x30 stale}
      - {series: 'kafka_rf_stalled_partitions{plan="stalled"}', values: 2+0x130}
      - {series: 'kafka_rf_running{plan="killed"}', values: 1+0x130}
      - {series: 'kafka_rf_updated_timestamp_seconds{plan="killed"}', values: 0+0x130}
      - {series: 'kafka_rf_min_isr_held{plan="killed",topic="t"}', values: 1+0x130}
      - {series: 'kafka_rf_running{plan="interrupted"}', values: 0+0x130}
      - {series: 'kafka_rf_borrowed_settings{plan="interrupted"}', values: 8+0x130}
      - {series: 'kafka_rf_exit_code{plan="interrupted"}', values: 7+0x130}
      - {series: 'kafka_rf_exit_code{plan="refused"}', values: 3+0x130}
    promql_expr_test:
      - expr: count by (alertname, plan) (ALERTS{alertstate="firing"})
        eval_time: 125m
        exp_samples:
          - {labels: '{alertname="KafkaRfStalled",plan="stalled"}', value: 1}
          - {labels: '{alertname="KafkaRfRunnerDead",plan="killed"}', value: 1}
          - {labels: '{alertname="KafkaRfMinIsrHeld",plan="killed"}', value: 1}
          - {labels: '{alertname="KafkaRfSettingsLeft",plan="interrupted"}', value: 1}
          - {labels: '{alertname="KafkaRfFailed",plan="refused"}', value: 1}
  - interval: 5m
    input_series:
      - {series: 'kafka_rf_running{command="status",cluster="watched"}', values: 1+0x300}
      - {series: 'kafka_rf_updated_timestamp_seconds{command="status",cluster="watched"}', values: 0+0x300}
      - {series: 'kafka_rf_finding_subjects{cluster="weak",severity="error"}', values: 2+0x300}
      - {series: 'kafka_rf_exit_code{command="audit",cluster="weak"}', values: 9+0x300}
      - {series: 'kafka_rf_finding_subjects{cluster="fair",severity="warning"}', values: 1+0x300}
      - {series: 'kafka_rf_finding_subjects{cluster="good",severity="info"}', values: 1+0x300}
      - {series: 'kafka_rf_exit_code{command="audit",cluster="gone"}', values: 1+0x300}
    promql_expr_test:
      - expr: count by (alertname, cluster) (ALERTS{alertstate="firing"})
        eval_time: 1445m
        exp_samples:
          - {labels: '{alertname="KafkaRfAuditError",cluster="weak"}', value: 1}
          - {labels: '{alertname="KafkaRfAuditWarning",cluster="fair"}', value: 1}
          - {labels: '{alertname="KafkaRfAuditFailed",cluster="gone"}', value: 1}
