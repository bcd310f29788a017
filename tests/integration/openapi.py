"""Calls commands over HTTP as the OpenAPI document says to, and holds the replies to it."""

from urllib.parse import quote, urlencode

from jsonschema import Draft4Validator


def as_json_schema(node):
    """OpenAPI 3.0 says `nullable` where JSON Schema has the type null."""
    if isinstance(node, list):
        return [as_json_schema(item) for item in node]
    if not isinstance(node, dict):
        return node
    converted = {key: as_json_schema(value) for key, value in node.items()}
    return converted | {"type": [node["type"], "null"]} if node.get("nullable") else converted


def query_text(value):
    return str(value).lower() if isinstance(value, bool) else value


class Api:
    def __init__(self, web):
        self.web = web
        self.document = web.get("/openapi.json").result
        self.components = as_json_schema(self.document["components"])
        self.operations = {
            operation["operationId"]: (method.upper(), path, operation)
            for path, methods in self.document["paths"].items()
            for method, operation in methods.items()
        }

    def resolve(self, node):
        while "$ref" in node:
            _, _, section, name = node["$ref"].split("/")
            node = self.components[section][name]
        return node

    def keys_of(self, schema):
        schema = self.resolve(schema)
        parts = schema.get("allOf", []) + schema.get("anyOf", [])
        return set(schema.get("properties", ())).union(*map(self.keys_of, parts))

    def check(self, value, holder, media_type="application/json"):
        """The value fits the schema of a request body or a response, which names all its keys."""
        schema = as_json_schema(self.resolve(holder)["content"][media_type]["schema"])
        Draft4Validator(schema | {"components": self.components}).validate(value)
        assert not isinstance(value, dict) or value.keys() <= self.keys_of(schema)

    def call(self, command, session="", /, **arguments):
        method, path, operation = self.operations[command]
        path = path.format(name=quote(session, safe=""))
        if "requestBody" in operation:
            self.check(arguments, operation["requestBody"])
            reply = self.web.request(method, path, arguments)
        else:
            named = {self.resolve(each)["name"] for each in operation["parameters"]}
            assert arguments.keys() <= named
            query = urlencode({key: query_text(value) for key, value in arguments.items()})
            reply = self.web.request(method, f"{path}?{query}")
        responses = operation["responses"]
        self.check(reply.json, responses.get(str(reply.status), responses["default"]))
        return reply
