# Put your own addresses here. docs/configuration.md lists the other variables; secret ones go into the Secret.
apiVersion: v1
kind: ConfigMap
metadata:
  name: tgu-bridge
  labels: {app.kubernetes.io/name: tgu}
data:
  TGU_NSI_URL: http://nsi/platforms
  TGU_BALLISTICS_URL: http://ballistics
  TGU_KAFKA_BOOTSTRAP_SERVERS: kafka:9092
  TGU_ZEEBE_ADDRESS: zeebe-gateway:26500
  # If you raise this, raise terminationGracePeriodSeconds in bridge.yaml by as much.
  TGU_ZEEBE_TIMEOUT_SECONDS: "15"
