"""The deployment files, against the schemas that their platforms publish."""

import json

import jsonschema
import kubernetes_validate
import pytest
import yaml
from googleapiclient.discovery_cache import get_static_doc

from tests.stack.compose import ROOT

MANIFESTS = sorted((ROOT / "deploy/kubernetes").glob("*.yaml"))


@pytest.mark.parametrize("path", MANIFESTS, ids=lambda path: path.name)
def test_a_kubernetes_manifest_is_valid(path):
    for resource in yaml.safe_load_all(path.read_text()):
        kubernetes_validate.validate(resource, "1.33", strict=True)


def test_kubernetes_runs_byparr_and_searxng_as_compose_does():
    def container(name):
        deployment = next(yaml.safe_load_all((ROOT / f"deploy/kubernetes/{name}.yaml").read_text()))
        (one,) = deployment["spec"]["template"]["spec"]["containers"]
        return one["image"], {variable["name"]: variable.get("value") for variable in one["env"]}

    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    assert container("byparr")[0] == "refdesk-byparr"
    for name, variable in [("byparr", "https_proxy"), ("searxng", "GRANIAN_HOST")]:
        assert container(name)[1][variable] == services[name]["environment"][variable]


def as_strict_json_schema(node):
    """Google's discovery format names references bare, and leaves objects open."""
    if "$ref" in node:
        return {"$ref": f"#/$defs/{node['$ref']}"}
    if node.get("type") == "any":
        return {}
    if "properties" in node:
        node = {"additionalProperties": False} | node
    return node


def test_the_cloud_run_service_is_valid():
    schemas = json.loads(get_static_doc("run", "v1"))["schemas"]
    definitions = json.loads(json.dumps(schemas), object_hook=as_strict_json_schema)
    validator = jsonschema.Draft202012Validator({"$ref": "#/$defs/Service", "$defs": definitions})
    service = yaml.safe_load((ROOT / "deploy/cloud-run/service.yaml").read_text())
    validator.validate(service)
    service["spec"]["template"]["spec"]["containers"][0]["misspelt"] = 1
    assert not validator.is_valid(service)
