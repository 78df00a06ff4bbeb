# Holds the plans, rollbacks and records of job.yaml. Apply it once for each Kafka cluster, and keep it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: kafka-rf-state
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
