apiVersion: apps/v1
kind: Deployment
metadata: { name: godoc }
spec:
  replicas: 1
  selector:
    matchLabels: { app: godoc }
  template:
    metadata:
      labels: { app: godoc }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 130
      containers:
        - name: godoc
          image: refdesk-godoc
          env:
            - name: GEMINI_API_KEY
              valueFrom:
                secretKeyRef: { name: refdesk, key: GEMINI_API_KEY, optional: true }
            - name: SSL_CERT_FILE
              valueFrom:
                configMapKeyRef: { name: ca-bundle, key: path, optional: true }
          envFrom: [{ secretRef: { name: company-proxy, optional: true } }]
          volumeMounts:
            - { name: ca-bundle, mountPath: /etc/ca-bundle }
            - { name: cache, mountPath: /cache }
            - { name: tmp, mountPath: /tmp }
          readinessProbe:
            httpGet: { path: /healthz, port: 8002 }
          resources:
            requests: { cpu: 100m, memory: 512Mi }
            limits: { memory: 3Gi }
          securityContext: &confined
            runAsNonRoot: true
            runAsUser: 10001
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
      initContainers:
        # A volume would hide the image's warm caches, so they are copied into it.
        - name: seed-cache
          image: refdesk-godoc
          command: [cp, -R, /cache/., /seed]
          volumeMounts: [{ name: cache, mountPath: /seed }]
          securityContext: *confined
      volumes:
        - { name: ca-bundle, configMap: { name: ca-bundle, optional: true } }
        - { name: cache, emptyDir: { sizeLimit: 10Gi } }
        - { name: tmp, emptyDir: { sizeLimit: 512Mi } }
---
apiVersion: v1
kind: Service
metadata: { name: godoc }
spec:
  # Headless, so that the gateway sees every replica and picks the least busy.
  clusterIP: None
  selector: { app: godoc }
  ports: [{ port: 8002 }]
