"""Trains the network that judges a patch: face or not, where exactly, which way, how covered."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from fer_ros.tracking.reader import UNITS
from fer_ros.training import networks
from fer_ros.training.pose_examples import PoseExamples

_LAYERS = ((16, 2), (32, 2), (32, 1), (64, 2), (64, 1), (96, 2), (96, 1))
_FEATURES = 192
_WEIGHTS = torch.tensor([1.0, 1.0, 1.0, 2.0, 2.0, 2.0, 0.3])


def train_pose_network(data: Path, cache: Path, steps: int = 12000) -> bytes:
    """The pose network as an ONNX file; `Reader` says what its outputs mean."""
    torch.manual_seed(0)
    examples = PoseExamples(data, cache, np.random.default_rng(0))
    trunk, head = networks.trunk(_LAYERS, _FEATURES), nn.Linear(_FEATURES, 10)

    def loss() -> Tensor:
        patches, targets = map(torch.from_numpy, examples.batch(128))
        outputs = head(networks.features_of(trunk, patches))
        presence = cross_entropy(outputs[:, 0], targets[:, 0])
        outputs, targets = outputs[targets[:, 0] > 0], targets[targets[:, 0] > 0]
        errors = (outputs[:, 1:8] - targets[:, 1:8] / torch.from_numpy(UNITS).float()).abs()
        error = errors @ _WEIGHTS / _WEIGHTS.sum()
        # The network learns its own likely error, and examples that it cannot judge count less.
        log_doubt = outputs[:, 9]
        doubt = error.detach() / log_doubt.exp() + log_doubt
        placing = error / log_doubt.detach().exp().clamp(0.05, 1).sqrt()
        cover = cross_entropy(outputs[:, 8], targets[:, 8])
        return presence + 2 * placing.mean() + 0.1 * doubt.mean() + cover

    network = nn.Sequential(trunk, head)
    networks.fit(network, loss, steps, rate=3e-3, decay=0.03)
    return networks.exported(network)
