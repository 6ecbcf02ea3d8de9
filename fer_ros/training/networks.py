"""Building, fitting and exporting the networks. The only code that needs PyTorch's layers."""

import io
from collections.abc import Callable, Sequence

import onnx
import torch
from rich.progress import track
from torch import Tensor, nn

from fer_ros.network import INPUT_SIZE


class Layer(nn.Module):
    """Convolution, batch norm and ReLU, with a shortcut where the shape allows one."""

    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.size, self.stride = 4 if inputs == 1 else 3, stride
        self.shortcut = stride == 1 and inputs == outputs
        # A matrix, not a stack of filters, as that is what the Muon optimiser takes.
        self.filters = nn.Parameter(torch.empty(outputs, self.size**2 * inputs))
        nn.init.kaiming_normal_(self.filters)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, x: Tensor) -> Tensor:
        """Apply the layer."""
        filters = self.filters.unflatten(1, (self.size, self.size, -1)).permute(0, 3, 1, 2)
        y = self.norm(nn.functional.conv2d(x, filters, None, self.stride, 1))
        return (y + x if self.shortcut else y).relu_()


def trunk(layers: Sequence[tuple[int, int]], features: int, dropout: float = 0.0) -> nn.Sequential:
    """A network from a grey patch to `features` numbers; each layer is (channels, stride)."""
    stack, inputs, side = [], 1, INPUT_SIZE
    for outputs, stride in layers:
        stack.append(Layer(inputs, outputs, stride))
        inputs, side = outputs, side // stride
    dense = nn.Linear(inputs * side**2, features, bias=False)
    return nn.Sequential(
        *stack, nn.Flatten(), nn.Dropout(dropout), dense, nn.BatchNorm1d(features), nn.ReLU()
    )


def features_of(network: nn.Module, patches: Tensor) -> Tensor:
    """Run a trunk on N x side x side patches, in half precision for speed."""
    with torch.autocast("cpu", torch.bfloat16):
        features = network(patches[:, None].contiguous(memory_format=torch.channels_last))
    return features.float()


def fit(
    network: nn.Module, loss: Callable[[], Tensor], steps: int, rate: float, decay: float
) -> None:
    """Minimise `loss`, which draws its own batch, with a rate that warms up and then falls to 0."""
    hidden = [layer.filters for layer in network.modules() if isinstance(layer, Layer)][1:]
    rest = [p for p in network.parameters() if not any(p is filters for filters in hidden)]
    optimisers = (
        torch.optim.Muon(hidden, rate, decay, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, rate, weight_decay=decay / 5),
    )
    network.train()
    for step in track(range(steps), "Fitting a network"):
        network.zero_grad()
        loss().backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 50, 1 - step / steps)
            optimiser.step()
    network.eval()


def exported(network: nn.Module) -> bytes:
    """The network as an ONNX file. Its weights keep half their bits, so that it zips to half."""
    file = io.BytesIO()
    patch = torch.zeros(1, 1, INPUT_SIZE, INPUT_SIZE)
    torch.onnx.export(network.eval(), (patch,), file, dynamo=False, opset_version=13)
    graph = onnx.load_from_string(file.getvalue())
    for weights in graph.graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT and len(weights.dims) > 1:
            values = torch.frombuffer(bytearray(weights.raw_data), dtype=torch.float32)
            weights.raw_data = values.bfloat16().float().numpy().tobytes()
    return graph.SerializeToString()
