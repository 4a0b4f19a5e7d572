"""What the OpenAPI schema says of every route."""

from typing import Any

from drf_spectacular.openapi import AutoSchema

ERROR = {
    "type": "object",
    "description": "When fields are at fault, each one's messages are also under its name.",
    "properties": {"detail": {"type": "string", "description": "What went wrong, for a person."}},
    "required": ["detail"],
    "additionalProperties": True,
}
STATUSES = {
    "400": "The request is not valid, or cannot be carried out as things stand.",
    "401": "The password or token is missing or wrong.",
    "403": "Your role does not allow it, or a session's CSRF token is missing.",
    "404": "There is no such thing, or it belongs to a project that you are not in.",
    "405": "The route does not have this method.",
    "415": "The route does not read a body of this type.",
    "429": "Too many wrong passwords. Retry-After gives the seconds to wait.",
    "500": "A fault of the server.",
    "503": "The database is busy or out of reach. Try again.",
    "507": "The server's disk is full.",
}


class OneObjectSchema(AutoSchema):
    """For a route whose `list` gives one object."""

    def _is_list_view(self, serializer: Any = None) -> bool:
        return False


def declare_errors(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    result["components"]["schemas"]["Error"] = ERROR
    result["components"]["responses"] = {
        status: {"description": text, "content": content} for status, text in STATUSES.items()
    }
    for operations in result["paths"].values():
        for operation in operations.values():
            responses = operation["responses"]
            for status in responses:
                if int(status) >= 400:
                    responses[status]["content"] = content
            for status in STATUSES:
                responses.setdefault(status, {"$ref": f"#/components/responses/{status}"})
    return result


def prefer_json(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    """A form cannot hold nested values, so the schema offers one only where there is a file."""
    for operations in result["paths"].values():
        for operation in operations.values():
            body = operation.get("requestBody", {})
            if as_json := body.get("content", {}).get("application/json"):
                name = as_json["schema"].get("$ref", "").rpartition("/")[2]
                fields = result["components"]["schemas"].get(name, {}).get("properties", {})
                if not any(field.get("format") == "binary" for field in fields.values()):
                    body["content"] = {"application/json": as_json}
    return result


def allow_any_script(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    """Slugs and usernames may have any letters, but a schema's pattern knows only ASCII ones."""
    for component in result["components"]["schemas"].values():
        for field in component.get("properties", {}).values():
            if r"\w" in field.get("pattern", ""):
                del field["pattern"]
    return result
