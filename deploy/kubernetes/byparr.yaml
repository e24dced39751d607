apiVersion: apps/v1
kind: Deployment
metadata: { name: byparr }
spec:
  replicas: 1
  selector:
    matchLabels: { app: byparr }
  template:
    metadata:
      labels: { app: byparr }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      containers:
        - name: byparr
          image: ghcr.io/thephaseless/byparr:3.0.4
          env:
            - { name: PROXY_SERVER, value: "http://proxy:3128" }
          volumeMounts: [{ name: shm, mountPath: /dev/shm }]
          readinessProbe:
            httpGet: { path: /docs, port: 8191 }
          resources:
            requests: { cpu: 100m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext: { allowPrivilegeEscalation: false }
      volumes: [{ name: shm, emptyDir: { medium: Memory, sizeLimit: 512Mi } }]
---
apiVersion: v1
kind: Service
metadata: { name: byparr }
spec:
  selector: { app: byparr }
  ports: [{ port: 8191 }]
