"""Where OpenAPI 3 and Swagger 2 keep their operations and schemas."""

from itertools import islice

from refdesk.common.data.tree import MAPPING, Tree

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
PATH_GROUPS = ("paths", "webhooks", "x-webhooks", "x-ms-paths")
SCHEMA_GROUPS = (("components", "schemas"), ("definitions",))
_MOST_TOP_KEYS = 100


def is_openapi(tree: Tree) -> bool:
    top = islice(tree.children(tree.root), _MOST_TOP_KEYS)
    return any(node.key in ("openapi", "swagger") and node.kind != MAPPING for node in top)


def operation_name(method: str, path: str) -> str:
    return f"{method.upper()} {path}"
