"""The reference page, made from the OpenAPI schema. It needs no script."""

import json
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Json = dict[str, Any]
_BOUNDS = {"minimum": "≥", "maximum": "≤", "default": "default"}


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        schema = api.get_openapi_schema()
        shapes = schema["components"]["schemas"]
        operations = []
        for path, methods in schema["paths"].items():
            for method, operation in methods.items():
                body = operation["responses"][200]["content"]["application/json"]["schema"]
                parameters = [_parameter(each, shapes) for each in operation["parameters"]]
                shown = {"path": path, "parameters": parameters, "answer": _type(body, shapes)}
                shown |= {"method": method.upper(), **_request_body(operation, shapes)}
                shown["paragraphs"] = operation["description"].split("\n\n")
                operations.append(operation | shown)
        objects = {}
        for shape in shapes.values():
            if "properties" in shape and not shape["title"].startswith(("Page[", "Paging")):
                objects[shape["title"]] = _fields(shape, shapes)
        context = {
            "info": schema["info"],
            "operations": operations,
            "objects": sorted(objects.items()),
        }
        return render(request, "api/reference.html", context)


def _request_body(operation: Json, shapes: Json) -> Json:
    """What is sent: its media type and its fields."""
    if "requestBody" not in operation:
        return {}
    [(media_type, content)] = operation["requestBody"]["content"].items()
    return {"media_type": media_type, "sent": _fields(content["schema"], shapes)}


def _fields(shape: Json, shapes: Json) -> list[Json]:
    return [
        {"name": name, "description": field.get("description"), **_type(field, shapes)}
        for name, field in shape["properties"].items()
    ]


def _parameter(parameter: Json, shapes: Json) -> Json:
    schema = parameter["schema"]
    bounds = [f"{sign} {schema[key]}" for key, sign in _BOUNDS.items() if key in schema]
    return {"name": parameter["name"], "description": ", ".join(bounds), **_type(schema, shapes)}


def _type(schema: Json, shapes: Json) -> Json:
    """A type in words, with the object that it links to, if any."""
    if "$ref" in schema:
        shape = shapes[schema["$ref"].rpartition("/")[2]]
        if "properties" not in shape:
            return _type(shape, shapes)
        if shape["title"].startswith("Page["):
            link = _type(shape["properties"]["items"], shapes)["link"]
            return {"type": f"Page[{link}]", "link": link}
        return {"type": shape["title"], "link": shape["title"]}
    if options := schema.get("anyOf") or schema.get("allOf"):
        types = [_type(each, shapes) for each in options]
        return types[0] | {"type": " | ".join(each["type"] for each in types)}
    if "items" in schema:
        item = _type(schema["items"], shapes)
        return item | {"type": f"{item['type']}[]"}
    if "enum" in schema or "const" in schema:
        return {"type": " | ".join(map(json.dumps, schema.get("enum") or [schema["const"]]))}
    return {"type": schema.get("format") or schema["type"]}
