# Deploys the schema as its owner. The Secret tgu-owner holds TGU_DATABASE_URL, and no pod of the bridge sees it.
apiVersion: batch/v1
kind: Job
metadata:
  name: tgu-migration
  labels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: migration}
spec:
  backoffLimit: 2
  template:
    metadata:
      labels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: migration}
    spec:
      restartPolicy: Never
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: migration
          image: tgu-bridge:0.2.0
          args: [db, deploy]
          env:
            - {name: TGU_SECRETS_DIR, value: /run/secrets/tgu}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /run/secrets/tgu, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: secrets
          secret: {secretName: tgu-owner, defaultMode: 288} # 0440
        - name: tmp
          emptyDir: {}
