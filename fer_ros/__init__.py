"""Head pose, attention and facial expression of everyone in a conversation."""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fer_ros.avatar.sift_flow import sift_flow
    from fer_ros.camera import Camera
    from fer_ros.errors import InputError
    from fer_ros.pipeline import Pipeline

__all__ = ["Camera", "InputError", "Pipeline", "sift_flow"]
__version__ = "0.1.0"

# Run from a checkout, this folder would otherwise hide the `msg` and `srv` that colcon built.
__path__ = extend_path(__path__, __name__)

_HOMES = {
    "Camera": "camera",
    "InputError": "errors",
    "Pipeline": "pipeline",
    "sift_flow": "avatar.sift_flow",
}


def __getattr__(name: str) -> Any:
    """Import public names on first use, so that `fer_ros.msg` and `--help` load no kernels."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
