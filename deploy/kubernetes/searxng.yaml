apiVersion: apps/v1
kind: Deployment
metadata: { name: searxng }
spec:
  replicas: 1
  selector:
    matchLabels: { app: searxng }
  template:
    metadata:
      labels: { app: searxng }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: searxng
          image: searxng/searxng:2026.11.13-8a53a6aa5
          env:
            - { name: SEARXNG_SECRET, value: "only-the-gateway-reaches-this-instance" }
            - { name: FORCE_OWNERSHIP, value: "false" }
            - { name: GRANIAN_BLOCKING_THREADS, value: "16" }
            - { name: GRANIAN_HOST, value: "0.0.0.0" }
            - name: SSL_CERT_FILE
              valueFrom:
                configMapKeyRef: { name: ca-bundle, key: path, optional: true }
          envFrom: [{ secretRef: { name: company-proxy, optional: true } }]
          volumeMounts:
            - { name: ca-bundle, mountPath: /etc/ca-bundle }
            - { name: settings, mountPath: /etc/searxng }
          readinessProbe:
            httpGet: { path: /healthz, port: 8080 }
          resources:
            requests: { cpu: 100m, memory: 256Mi }
            limits: { memory: 1Gi }
          securityContext: { allowPrivilegeEscalation: false }
      volumes:
        - { name: ca-bundle, configMap: { name: ca-bundle, optional: true } }
        - { name: settings, configMap: { name: searxng } }
---
apiVersion: v1
kind: Service
metadata: { name: searxng }
spec:
  selector: { app: searxng }
  ports: [{ port: 8080 }]
