# Prometheus alert rules for --metrics-file; see docs/unattended.md.
groups:
  - name: kafka-rf
    rules:
      - alert: KafkaRfStalled
        expr: kafka_rf_stalled_partitions > 0
        for: 5m
        annotations:
          summary: "Partitions of {{ or $labels.plan $labels.cluster }} are stalled. kafka-rf status names the cause."
      - alert: KafkaRfRunnerDead
        expr: kafka_rf_running{command!="status"} == 1 and time() - kafka_rf_updated_timestamp_seconds > 180
        annotations:
          summary: "The run of {{ $labels.plan }} has died, or has lost the cluster."
      - alert: KafkaRfSettingsLeft
        expr: (kafka_rf_borrowed_settings > 0 or kafka_rf_leftover_settings > 0) and kafka_rf_running == 0
        for: 10m
        annotations:
          summary: "Settings are left changed, and nobody is putting them back: {{ or $labels.plan $labels.cluster }}."
      - alert: KafkaRfMinIsrHeld
        expr: kafka_rf_min_isr_held == 1
        for: 2h
        annotations:
          summary: "min.insync.replicas of {{ $labels.topic }} has been held down for two hours."
      - alert: KafkaRfFailed
        expr: kafka_rf_exit_code{command!="audit"} > 0 < 4
        for: 10m
        annotations:
          summary: "kafka-rf {{ $labels.command }} of {{ or $labels.plan $labels.cluster }} failed, or was refused."
      - alert: KafkaRfAuditError
        expr: kafka_rf_finding_subjects{severity="error"} > 0
        for: 15m
        annotations:
          summary: "{{ $labels.cluster }} has the finding {{ $labels.finding }}. kafka-rf audit gives the cure."
      - alert: KafkaRfAuditWarning
        expr: kafka_rf_finding_subjects{severity="warning"} > 0
        for: 24h
        annotations:
          summary: "{{ $labels.cluster }} has had the finding {{ $labels.finding }} for a day."
      # Run audit with --detailed-exit-codes, or a finding counts as a failure here.
      - alert: KafkaRfAuditFailed
        expr: kafka_rf_exit_code{command="audit"} > 0 < 4
        for: 1h
        annotations:
          summary: "kafka-rf audit cannot read {{ $labels.cluster }}."
