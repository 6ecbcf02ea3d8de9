"""An expression model, and its file: NumPy arrays in a zip, which run no code when loaded."""

import hashlib
import io
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import TypeVar
from zipfile import BadZipFile, ZipFile

import numpy as np

from fer_ros.errors import InputError
from fer_ros.expression.descriptors import DESCRIPTORS
from fer_ros.files import write_whole
from fer_ros.models import FOLDER
from fer_ros.results import FACE_SIZE, Floats, Image
from fer_ros.tracking.template import Looks

VERSION = 1
SHIPPED = FOLDER / "expressions.npz"
_MOST_BYTES = 2**28
_TEXTS = ("labels", "descriptors", "trained_on")

Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Model:
    """All that is learned about E expressions. It holds its own network, so it never goes stale."""

    labels: tuple[str, ...]
    descriptors: tuple[str, ...]
    trained_on: tuple[str, ...]
    """The people whom any part of it has seen."""
    reference: Image
    """The avatar reference."""
    look_means: Floats
    look_spreads: Floats
    network: Image
    """The bytes of the descriptor network's ONNX file; empty if it is not used."""
    weights: Floats
    """From the descriptors to E logits and the intensity."""
    bias: Floats
    belief_weight: Floats
    """What the filter's log belief adds to the logits."""
    usual: Floats
    """The mean logits of strangers who show every expression."""
    metric: Floats
    """The scale of each element of the descriptors, in distances between faces."""

    @property
    def looks(self) -> Looks:
        """The mean faces from which the filter's templates are made."""
        return Looks(self.look_means, self.look_spreads)

    @cached_property
    def digest(self) -> str:
        """A hash of everything in the model."""
        content = b"".join(np.asarray(getattr(self, f.name)).tobytes() for f in fields(self))
        return hashlib.sha256(content).hexdigest()[:16]

    def by_class(self, by_label: Mapping[str, Value]) -> dict[int, Value]:
        """The entries whose labels this model knows, by their index."""
        return {i: by_label[label] for i, label in enumerate(self.labels) if label in by_label}

    def save(self, path: Path) -> None:
        """Write the model, whole or not at all."""
        file = io.BytesIO()
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        np.savez_compressed(file, version=VERSION, **arrays)
        write_whole(path, file.getvalue())


def load_model(path: str | Path = "") -> Model:
    """Read a model; with no path, the one that ships."""
    path = Path(path).expanduser() if path else SHIPPED
    if not path.is_file():
        raise InputError(f"there is no model file at {path}")
    try:
        with ZipFile(path) as archive:
            if any(entry.file_size > _MOST_BYTES for entry in archive.infolist()):
                raise ValueError(f"a part of it is larger than {_MOST_BYTES >> 20} MiB")
        with np.load(path) as file:
            if (version := int(file["version"])) > VERSION:
                raise InputError(
                    f"the model {path} has format {version}, and this fer_ros reads up to "
                    f"{VERSION}; upgrade fer_ros"
                )
            arrays = {field.name: file[field.name] for field in fields(Model)}
        for name in _TEXTS:
            arrays[name] = tuple(arrays[name].tolist())
        return _checked(Model(**arrays))
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, EOFError, OSError, BadZipFile, zlib.error) as error:
        raise InputError(f"{path} is damaged, or is not a fer_ros model: {error}") from None


def _checked(model: Model) -> Model:
    count, face = len(model.labels), (FACE_SIZE, FACE_SIZE)
    numbers = (model.look_means, model.look_spreads, model.weights, model.bias, model.usual)
    if not (
        model.reference.shape == face
        and model.look_means.shape == model.look_spreads.shape == (count, *face)
        and len(model.weights) == len(model.bias) == count + 1
        and set(model.descriptors) <= set(DESCRIPTORS)
        and model.usual.shape == (count,)
        and model.metric.shape == model.weights.shape[1:]
        and all(np.isfinite(array).all() for array in numbers)
    ):
        raise ValueError("its arrays do not fit together")
    return model
