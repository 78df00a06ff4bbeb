# Prometheus alert rules for --metrics-file; see docs/unattended.md.
groups:
  - name: kafka-rf
    rules:
      - alert: KafkaRfStalled
        expr: kafka_rf_stalled_partitions > 0
        for: 5m
        annotations:
          summary: "Partitions of {{ $labels.plan }} are stalled. kafka-rf status names the cause."
      - alert: KafkaRfRunnerDead
        expr: kafka_rf_running == 1 and time() - kafka_rf_updated_timestamp_seconds > 180
        annotations:
          summary: "The run of {{ $labels.plan }} has died, or has lost the cluster."
      - alert: KafkaRfSettingsLeft
        expr: (kafka_rf_borrowed_settings > 0 or kafka_rf_leftover_settings > 0) and kafka_rf_running == 0
        for: 10m
        annotations:
          summary: "{{ $labels.plan }} has left settings changed, and nobody is running it."
      - alert: KafkaRfMinIsrHeld
        expr: kafka_rf_min_isr_held == 1
        for: 2h
        annotations:
          summary: "min.insync.replicas of {{ $labels.topic }} has been held down for two hours."
      - alert: KafkaRfFailed
        expr: kafka_rf_exit_code{command!="audit"} > 0 < 4
        for: 10m
        annotations:
          summary: "kafka-rf {{ $labels.command }} of {{ $labels.plan }} failed, or was refused."
