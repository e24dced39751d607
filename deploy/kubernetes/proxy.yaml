apiVersion: apps/v1
kind: Deployment
metadata: { name: proxy }
spec:
  replicas: 1
  selector:
    matchLabels: { app: proxy }
  template:
    metadata:
      labels: { app: proxy }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: proxy
          image: refdesk-proxy
          envFrom: [{ secretRef: { name: company-proxy, optional: true } }]
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
          readinessProbe:
            tcpSocket: { port: 3128 }
          resources:
            requests: { cpu: 100m, memory: 32Mi }
            limits: { memory: 256Mi }
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
      volumes: [{ name: tmp, emptyDir: { sizeLimit: 1Mi } }]
---
apiVersion: v1
kind: Service
metadata: { name: proxy }
spec:
  selector: { app: proxy }
  ports: [{ port: 3128 }]
