# The Secret tgu-bridge holds TGU_DATABASE_URL, TGU_API_TOKEN and any other secret variable, each under its own name.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tgu-bridge
  labels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: bridge}
spec:
  replicas: 3
  selector:
    matchLabels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: bridge}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: bridge}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8080"}
    spec:
      # The preStop pause, a Zeebe call and its report take up to 5 + 15 + 10 s. A kill before that leaves starts ambiguous.
      terminationGracePeriodSeconds: 45
      # Or a Service named tgu-http would set TGU_HTTP_PORT to a URL.
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: bridge}
      containers:
        - name: bridge
          image: tgu-bridge:0.2.0
          args: [run]
          envFrom:
            - configMapRef: {name: tgu-bridge}
          env:
            - {name: TGU_SECRETS_DIR, value: /run/secrets/tgu}
          ports:
            - {name: http, containerPort: 8080}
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
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /run/secrets/tgu, readOnly: true}
      volumes:
        - name: secrets
          secret: {secretName: tgu-bridge, defaultMode: 288} # 0440
---
apiVersion: v1
kind: Service
metadata:
  name: tgu-bridge
  labels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: bridge}
spec:
  selector: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: bridge}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tgu-bridge
  labels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: bridge}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: tgu, app.kubernetes.io/component: bridge}
