"""What made a saved result."""

from typing import Any

from fer_ros import __version__
from fer_ros.parameters import Parameters


def provenance(parameters: Parameters, detector_name: str, model_digest: str) -> dict[str, Any]:
    """Describe a run by all that its results depend on, and by nothing else, such as the date."""
    return {
        "format": 1,
        "version": __version__,
        "detector": detector_name,
        "model_hash": model_digest,
        "seed": parameters.seed,
        "parameters": parameters.model_dump(),
    }
