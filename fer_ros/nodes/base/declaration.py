"""Declaring a group of settings as ROS parameters."""

from typing import Any

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.node import Node

from fer_ros.parameters import ParameterGroup


def declare(node: Node, settings: ParameterGroup) -> None:
    """Declare each checked value, with its description and range. Only live ones can be set."""
    values = settings.model_dump()
    for name, schema in settings.model_json_schema()["properties"].items():
        node.declare_parameter(name, values[name], _describe(schema), ignore_override=True)


def _describe(schema: dict[str, Any]) -> ParameterDescriptor:
    text = ParameterDescriptor(description=schema["description"], read_only=not schema["live"])
    if "enum" in schema:
        text.additional_constraints = f"One of: {', '.join(map(str, schema['enum']))}"
    elif "minimum" in schema and schema["type"] == "integer":
        text.integer_range = [
            IntegerRange(from_value=schema["minimum"], to_value=schema["maximum"], step=1)
        ]
    elif "minimum" in schema:
        text.floating_point_range = [
            FloatingPointRange(
                from_value=float(schema["minimum"]), to_value=float(schema["maximum"])
            )
        ]
    return text
