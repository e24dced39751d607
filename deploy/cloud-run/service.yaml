# README.md fills in the three variables.
apiVersion: serving.knative.dev/v1
kind: Service
metadata:
  name: refdesk
spec:
  template:
    metadata:
      annotations:
        autoscaling.knative.dev/maxScale: "3"
        run.googleapis.com/execution-environment: gen2
        run.googleapis.com/startup-cpu-boost: "true"
    spec:
      serviceAccountName: ${ACCOUNT}
      containerConcurrency: 30
      timeoutSeconds: 150
      containers:
        - image: ${IMAGE}
          env:
            - name: REFDESK_ALLOWED_HOSTS
              value: ${HOST}
            - name: REFDESK_PYTHON_CACHE_MB
              value: "500"
            - name: REFDESK_TOKEN
              valueFrom:
                secretKeyRef: { name: refdesk-token, key: latest }
          resources:
            # Files count as memory here, and downloaded modules and packages are files.
            limits: { cpu: "2", memory: 4Gi }
          startupProbe:
            httpGet: { path: /healthz }
            periodSeconds: 1
            failureThreshold: 60
