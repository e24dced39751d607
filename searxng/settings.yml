use_default_settings:
  engines:
    # PyPI answers this engine with a bot check, which it takes for an empty result. Disabling it
    # is not enough: a disabled engine still runs when it is named.
    remove: [pypi]

search:
  formats: [html, json]

server:
  # Only the gateway can reach this instance, and the limiter allows four API requests an hour.
  limiter: false

engines:
  # On top of the defaults for the `it` category, such as GitHub, Stack Overflow and MDN.
  - { name: pkg.go.dev, disabled: false }
  - { name: npm, disabled: false }
  - { name: hackernews, disabled: false }
  # By default these give the questions that were last active, not those that match best.
  - { name: stackoverflow, api_sort: relevance }
  - { name: askubuntu, api_sort: relevance }
  - { name: superuser, api_sort: relevance }
