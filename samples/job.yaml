# Runs a zipped plan as a Kubernetes Job; see docs/unattended.md. It needs Kubernetes 1.31 or later.
#   zip -r plan.zip plans/rf3 && kubectl create configmap rf3-plan --from-file=plan.zip
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: kafka-rf-state # One for the Kafka cluster. It has to outlive every Job.
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: rf3
spec:
  backoffLimit: 6 # For exit 1 (failed), exit 6 (stuck), and a container that is killed.
  podReplacementPolicy: Failed # A new pod starts only once the old one has let go of the lock.
  podFailurePolicy:
    rules:
      - action: Ignore # Interrupted: go on, and do not count it.
        onExitCodes: {operator: In, values: [7]}
      - action: FailJob # Bad input, refused, stopped as asked, rolled back: a retry would be wrong.
        onExitCodes: {operator: In, values: [2, 3, 5, 8]}
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 40 # kafka-rf takes up to 30 s to stop in good order.
      securityContext: {runAsNonRoot: true, runAsUser: 1000, fsGroup: 1000}
      containers:
        - name: kafka-rf
          image: your-registry.example/kafka-rf:0.2.0 # Any image with Java 17 and the unpacked package.
          command: [kafka-rf]
          args:
            - execute
            - /plan/plan.zip
            - --bootstrap-server=kafka:9092
            - --state-dir=/state
            - --detailed-exit-codes
            - --format=json
            - --yes
          volumeMounts:
            - {name: plan, mountPath: /plan, readOnly: true}
            - {name: state, mountPath: /state}
      volumes:
        - name: plan
          configMap: {name: rf3-plan}
        - name: state
          persistentVolumeClaim: {claimName: kafka-rf-state}
