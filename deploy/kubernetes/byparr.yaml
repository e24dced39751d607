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
          image: refdesk-byparr
          env:
            - { name: PROXY_SERVER, value: "http://proxy:3128" }
            # The GeoIP download, where there is one, ignores PROXY_SERVER.
            - { name: https_proxy, value: "http://proxy:3128" }
            - name: SSL_CERT_FILE
              valueFrom:
                configMapKeyRef: { name: ca-bundle, key: path, optional: true }
            - name: REQUESTS_CA_BUNDLE
              valueFrom:
                configMapKeyRef: { name: ca-bundle, key: path, optional: true }
          volumeMounts:
            - { name: ca-bundle, mountPath: /etc/ca-bundle }
            - { name: shm, mountPath: /dev/shm }
          readinessProbe:
            httpGet: { path: /docs, port: 8191 }
          resources:
            requests: { cpu: 100m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext: { allowPrivilegeEscalation: false }
      volumes:
        - { name: ca-bundle, configMap: { name: ca-bundle, optional: true } }
        - { name: shm, emptyDir: { medium: Memory, sizeLimit: 512Mi } }
---
apiVersion: v1
kind: Service
metadata: { name: byparr }
spec:
  selector: { app: byparr }
  ports: [{ port: 8191 }]
