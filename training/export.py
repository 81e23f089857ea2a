"""Writing a trained network as a reader's weights, in bytes instead of floats."""

import tempfile
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic


class _Rounded(torch.nn.Module):
    """Word vectors as bytes with a scale for each word. One scale for all would lose the rare."""

    def __init__(self, vectors):
        super().__init__()
        self.register_buffer("scales", vectors.abs().amax(1, keepdim=True) / 127)
        self.register_buffer("steps", (vectors / self.scales).round().to(torch.int8))

    def forward(self, ids):
        return self.steps[ids].float() * self.scales[ids]


def write_weights(network, file):
    words, network.words = network.words, _Rounded(network.words.weight)
    with tempfile.TemporaryDirectory() as folder:
        floats = Path(folder) / "floats.onnx"
        torch.onnx.export(
            network.eval(),
            (torch.ones((1, 8), dtype=torch.int64),),
            floats,
            input_names=["pieces"],
            output_names=["scores", "states"],
            dynamic_axes={name: {1: "length"} for name in ("pieces", "scores", "states")},
            opset_version=17,
            dynamo=False,
        )
        # Seven bits, with which processors that lack VNNI do not overflow.
        quantize_dynamic(
            floats,
            file,
            ["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
    network.words = words
