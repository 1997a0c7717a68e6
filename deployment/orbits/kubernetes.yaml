# For a team without NSI or ballistics: see docs/orbits.md. The pods follow changes of the ConfigMap without a restart.
#   kubectl create configmap tgu-orbits --from-file=elements --from-file=stations --from-file=sensors
#   kubectl create secret generic tgu-orbits --from-literal=TGU_ORBITS_TOKEN=…
# The bridge finds it at http://tgu-orbits, and NSI at http://tgu-orbits/nsi/platforms.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tgu-orbits
  labels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: orbits}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: orbits}
  # A new pod does not start on a bad file, and the old ones then keep their last good version.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: orbits}
    spec:
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: orbits
          image: tgu-orbits:0.2.0
          args: [--elements=/files/elements, --stations=/files/stations, --sensors=/files/sensors]
          env:
            - {name: TGU_SECRETS_DIR, value: /run/secrets/tgu}
          ports:
            - {name: http, containerPort: 8090}
          startupProbe:
            httpGet: {path: /health/live, port: http}
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            timeoutSeconds: 10
          lifecycle:
            # Time for the Service to stop sending requests here.
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /run/secrets/tgu, readOnly: true}
            - {name: files, mountPath: /files, readOnly: true}
      volumes:
        - name: secrets
          secret: {secretName: tgu-orbits, defaultMode: 288} # 0440
        - name: files
          configMap: {name: tgu-orbits}
---
apiVersion: v1
kind: Service
metadata:
  name: tgu-orbits
  labels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: orbits}
spec:
  selector: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: orbits}
  ports:
    - {name: http, port: 80, targetPort: http}
