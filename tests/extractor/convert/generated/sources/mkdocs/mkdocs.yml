site_name: Sluice
site_url: https://example.org/sluice/
copyright: Copyright 2025 The Sluice project
theme:
  name: material
  font: false
  features: [navigation.footer, content.code.copy, content.code.annotate]
nav:
  - index.md
  - Manual: [guide.md, reference.md]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options: {show_root_heading: true, show_signature_annotations: true}
markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - footnotes
  - toc: {permalink: true}
  - pymdownx.details
  - pymdownx.highlight: {pygments_lang_class: true}
  - pymdownx.keys
  - pymdownx.superfences
  - pymdownx.tabbed: {alternate_style: true}
  - pymdownx.tasklist: {custom_checkbox: true}
  - pymdownx.tilde
