# Brings every topic into line with a policy; see docs/unattended.md. It needs Kubernetes 1.31 or later.
#   kubectl apply -f volume.yaml
#   kubectl create configmap kafka-rf-policy --from-file=policy.yaml
# To run it again, delete the Job and apply it again. It resumes what was left unfinished.
apiVersion: batch/v1
kind: Job
metadata:
  name: kafka-rf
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
      securityContext: # With the container's, this is what the Restricted pod security level asks for.
        runAsNonRoot: true
        runAsUser: 1000
        fsGroup: 1000
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: kafka-rf
          image: your-registry.example/kafka-rf:0.3.0 # Built by: mvn package -Pimage
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          workingDir: /state # Plans are saved under plans/ here.
          args:
            - apply
            - --policy=/policy/policy.yaml
            - --bootstrap-server=kafka:9092
            - --state-dir=/state
            - --detailed-exit-codes
            - --format=json
            - --yes
          volumeMounts:
            - {name: policy, mountPath: /policy, readOnly: true}
            - {name: state, mountPath: /state}
      volumes:
        - name: policy
          configMap: {name: kafka-rf-policy}
        - name: state
          persistentVolumeClaim: {claimName: kafka-rf-state} # Keeps the rollback. Without it, use emptyDir: {}
