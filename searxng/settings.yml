use_default_settings: true

search:
  formats: [html, json]

server:
  # Only the gateway can reach this instance, and the limiter allows four API requests an hour.
  limiter: false

# On top of the defaults for the `it` category: GitHub, Stack Overflow, MDN, PyPI and Docker Hub.
engines:
  - { name: pkg.go.dev, disabled: false }
  - { name: npm, disabled: false }
  - { name: hackernews, disabled: false }
