"""Frozen linear layers in 8 bits, for x86 processors. They multiply at least twice as fast as float32.

Plain int8 costs DeBERTa points of accuracy, because a few huge activations set the scale for all the others.
Here each token has its own scale, and a rotation first spreads those few over their neighbours.
"""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

BLOCK = 64  # Columns that are rotated together.
NARROWEST = 256  # A narrower layer gains nothing.
# Without VNNI the processor adds pairs of byte products in 16 bits, so one side must keep to 7.
WEIGHT_STEPS, INPUT_STEPS, INPUT_ZERO = 63, 127, 128


def linear_layers(module: nn.Module) -> list[tuple[nn.Module, str, nn.Linear]]:
    """Each linear layer within `module`, after its parent and its name there."""
    return [
        (parent, name, child)
        for parent in module.modules()
        for name, child in parent.named_children()
        if isinstance(child, nn.Linear)
    ]


def quantize(module: nn.Module) -> None:
    """Replace the linear layers that gain by it. The module can then neither be trained nor saved."""
    for parent, name, layer in linear_layers(module):
        if suits(layer):
            setattr(parent, name, Int8Linear(layer))


def suits(layer: nn.Linear) -> bool:
    able = torch.cpu.get_capabilities()
    # Matrix tiles (AMX) are left to multiply in bfloat16, which needs no rotation and no scales.
    if layer.bias is None or layer.weight.device.type != "cpu" or able.get("amx_bf16"):
        return False
    wide = all(size >= NARROWEST and size % BLOCK == 0 for size in layer.weight.shape)
    return wide and torch.backends.mkldnn.is_available() and bool(able.get("avx2"))


@cache
def _hadamard() -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < BLOCK:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return matrix / BLOCK**0.5


def _rotated(rows: Tensor) -> tuple[Tensor, Tensor]:
    """The rows turned by an orthogonal matrix, which leaves their dot products alone, and each one's peak."""
    turned = (rows.reshape(-1, BLOCK) @ _hadamard()).float().view(-1, rows.shape[-1])
    peak = torch.maximum(turned.amax(1, keepdim=True), -turned.amin(1, keepdim=True))
    return turned, peak.clamp_min_(1e-30)


class _Matrix:
    def __init__(self, weight: Tensor) -> None:
        turned, peak = _rotated(weight)
        self.packed = torch.ops.onednn.qlinear_prepack(turned.mul_(WEIGHT_STEPS / peak).round_().to(torch.int8), None)
        self.scales = peak.flatten() / WEIGHT_STEPS
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def times(self, inputs: Tensor) -> Tensor:
        """inputs @ weight.T, in the number format that a linear layer would give."""
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else torch.float32
        turned, peak = _rotated(inputs)
        # Casting cuts off the fraction, so adding a half rounds. By way of int16 it is three times as fast.
        steps = turned.mul_(INPUT_STEPS / peak).add_(INPUT_ZERO + 0.5).to(torch.int16).to(torch.uint8)
        product = torch.ops.onednn.qlinear_pointwise(
            *(steps, 1 / INPUT_STEPS, INPUT_ZERO),
            *(self.packed, self.scales, self.zeros),
            *(None, 1.0, 0, dtype, "none", [], ""),
        )
        return product.mul_(peak.to(dtype)).view(*inputs.shape[:-1], -1)


class Int8Linear(nn.Module):
    """Passes gradients back to its input, in 8 bits too, if it is made `for_training`."""

    def __init__(self, layer: nn.Linear, *, for_training: bool = False) -> None:
        super().__init__()
        self.bias = layer.bias.detach()
        self.matrix = _Matrix(layer.weight.detach())
        self.transposed = _Matrix(layer.weight.detach().T) if for_training else None

    def forward(self, inputs: Tensor) -> Tensor:
        return _Product.apply(inputs, self)


class _Product(torch.autograd.Function):
    @staticmethod
    @torch.amp.custom_fwd(device_type="cpu")
    def forward(context: Any, inputs: Tensor, layer: Int8Linear) -> Tensor:
        context.transposed = layer.transposed
        product = layer.matrix.times(inputs)
        return product.add_(layer.bias.to(product.dtype))

    @staticmethod
    @torch.amp.custom_bwd(device_type="cpu")
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        """A row of the batch whose gradient is zero costs nothing."""
        (gradient,), matrix = gradients, context.transposed
        live = torch.linalg.vector_norm(gradient, dim=tuple(range(1, gradient.dim()))).nonzero().flatten()
        if len(live) == len(gradient):
            return matrix.times(gradient), None
        passed = gradient.new_zeros(*gradient.shape[:-1], len(matrix.scales))
        if len(live):
            passed.index_copy_(0, live, matrix.times(gradient.index_select(0, live)).to(passed.dtype))
        return passed, None
