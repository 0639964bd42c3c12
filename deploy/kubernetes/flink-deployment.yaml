# One application as a cluster of its own, under Flink's Kubernetes operator. Servers with the same settings run beside it.
#
#   docker build -f deploy/Dockerfile --target flink -t pumphouse-flink:0.1.0 .
#   pumphouse flink submit examples/temperature/temperature.sql --config cluster.yaml --describe job.json
#   kubectl create secret generic temperature-job-1 --from-file job.json
#   kubectl apply -f deploy/kubernetes/flink-deployment.yaml
#
# To rescale, change parallelism. For a new version, describe it again into a secret of a new name, and name that below.
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata:
  name: temperature
spec:
  image: pumphouse-flink:0.1.0
  flinkVersion: v2_3
  serviceAccount: flink
  flinkConfiguration:
    execution.checkpointing.dir: file:///checkpoints/temperature
    execution.checkpointing.savepoint-dir: file:///checkpoints/temperature/savepoints
    high-availability.type: kubernetes
    high-availability.storageDir: file:///checkpoints/temperature/ha
    taskmanager.numberOfTaskSlots: "2"
    taskmanager.memory.managed.size: 0m
  jobManager:
    resources:
      requests: {cpu: "1", memory: 2Gi}
  taskManager:
    resources:
      requests: {cpu: "2", memory: 4Gi}
  podTemplate:
    spec:
      securityContext: {fsGroup: 9999}
      containers:
        - name: flink-main-container
          volumeMounts:
            - {name: job, mountPath: /job, readOnly: true}
            - {name: checkpoints, mountPath: /checkpoints}
      volumes:
        - name: job
          secret: {secretName: temperature-job-1}
        # A claim that every node can write (ReadWriteMany).
        - name: checkpoints
          persistentVolumeClaim: {claimName: checkpoints}
  job:
    jarURI: local:///opt/pumphouse/pumphouse-job.jar
    entryClass: pumphouse.flink.JobMain
    args: [/job/job.json]
    parallelism: 4
    upgradeMode: savepoint
    allowNonRestoredState: true
