apiVersion: apps/v1
kind: Deployment
metadata: { name: extractor }
spec:
  replicas: 3
  selector:
    matchLabels: { app: extractor }
  template:
    metadata:
      labels: { app: extractor }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 130
      containers:
        - name: extractor
          image: refdesk-extractor
          env:
            - { name: BYPARR_URL, value: "http://byparr:8191" }
            - name: REFDESK_GITHUB_TOKEN
              valueFrom:
                secretKeyRef: { name: refdesk, key: REFDESK_GITHUB_TOKEN, optional: true }
            - name: SSL_CERT_FILE
              valueFrom:
                configMapKeyRef: { name: ca-bundle, key: path, optional: true }
          envFrom: [{ secretRef: { name: company-proxy, optional: true } }]
          volumeMounts: [{ name: ca-bundle, mountPath: /etc/ca-bundle }]
          readinessProbe:
            httpGet: { path: /healthz, port: 8001 }
          resources:
            requests: { cpu: 500m, memory: 256Mi }
            limits: { memory: 2Gi }
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
      volumes: [{ name: ca-bundle, configMap: { name: ca-bundle, optional: true } }]
---
apiVersion: v1
kind: Service
metadata: { name: extractor }
spec:
  # Headless, so that the gateway sees every replica and picks the least busy.
  clusterIP: None
  selector: { app: extractor }
  ports: [{ port: 8001 }]
