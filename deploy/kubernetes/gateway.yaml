apiVersion: apps/v1
kind: Deployment
metadata: { name: gateway }
spec:
  replicas: 2
  selector:
    matchLabels: { app: gateway }
  template:
    metadata:
      labels: { app: gateway }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 130
      containers:
        - name: gateway
          image: refdesk-gateway
          env:
            - { name: SEARXNG_URL, value: "http://searxng:8080" }
            - { name: REDIS_URL, value: "redis://redis:6379" }
            - { name: EXTRACTOR_URL, value: "http://extractor:8001" }
            - { name: GODOC_URL, value: "http://godoc:8002" }
            - { name: PYDOC_URL, value: "http://pydoc:8003" }
            - { name: REFDESK_ALLOWED_HOSTS, value: "gateway,gateway.refdesk,gateway.refdesk.svc" }
            - name: REFDESK_TOKEN
              valueFrom:
                secretKeyRef: { name: refdesk, key: REFDESK_TOKEN }
          # Time for the Service to stop sending calls here.
          lifecycle:
            preStop: { exec: { command: [sleep, "5"] } }
          readinessProbe:
            httpGet: { path: /healthz, port: 8000 }
          resources:
            requests: { cpu: 100m, memory: 128Mi }
            limits: { memory: 1Gi }
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata: { name: gateway }
spec:
  selector: { app: gateway }
  ports: [{ port: 8000 }]
