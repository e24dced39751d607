# Each back end hears only from its caller, and the browser reaches only its proxy.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: from-gateway }
spec:
  podSelector:
    matchExpressions:
      - { key: app, operator: In, values: [extractor, godoc, pydoc, redis, searxng] }
  ingress:
    - from: [{ podSelector: { matchLabels: { app: gateway } } }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: from-extractor }
spec:
  podSelector:
    matchExpressions: [{ key: app, operator: In, values: [byparr] }]
  ingress:
    - from: [{ podSelector: { matchLabels: { app: extractor } } }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: from-byparr }
spec:
  podSelector:
    matchExpressions: [{ key: app, operator: In, values: [proxy] }]
  ingress:
    - from: [{ podSelector: { matchLabels: { app: byparr } } }]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: { name: byparr-out }
spec:
  podSelector:
    matchLabels: { app: byparr }
  policyTypes: [Egress]
  egress:
    - to: [{ podSelector: { matchLabels: { app: proxy } } }]
    - ports: [{ port: 53, protocol: UDP }]
