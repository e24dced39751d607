apiVersion: apps/v1
kind: Deployment
metadata: { name: pydoc }
spec:
  replicas: 1
  selector:
    matchLabels: { app: pydoc }
  template:
    metadata:
      labels: { app: pydoc }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 130
      containers:
        - name: pydoc
          image: refdesk-pydoc
          env:
            - name: GEMINI_API_KEY
              valueFrom:
                secretKeyRef: { name: refdesk, key: GEMINI_API_KEY, optional: true }
            - name: SSL_CERT_FILE
              valueFrom:
                configMapKeyRef: { name: ca-bundle, key: path, optional: true }
          envFrom:
            - secretRef: { name: company-proxy, optional: true }
            - secretRef: { name: python-index, optional: true }
          volumeMounts:
            - { name: ca-bundle, mountPath: /etc/ca-bundle }
            - { name: cache, mountPath: /cache }
            - { name: tmp, mountPath: /tmp }
          readinessProbe:
            httpGet: { path: /healthz, port: 8003 }
          resources:
            requests: { cpu: 100m, memory: 512Mi }
            limits: { memory: 3Gi }
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
      volumes:
        - { name: ca-bundle, configMap: { name: ca-bundle, optional: true } }
        - { name: cache, emptyDir: { sizeLimit: 10Gi } }
        - { name: tmp, emptyDir: { sizeLimit: 512Mi } }
---
apiVersion: v1
kind: Service
metadata: { name: pydoc }
spec:
  # Headless, so that the gateway sees every replica and picks the least busy.
  clusterIP: None
  selector: { app: pydoc }
  ports: [{ port: 8003 }]
