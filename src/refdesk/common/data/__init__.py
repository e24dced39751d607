"""JSON and YAML as trees of places in their text.

A worker parses the file and packs what it learns into `Document.structure`. With that, the gateway
can walk to any node without parsing the file again.
"""
