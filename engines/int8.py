"""Frozen linear layers in 8 bits, for x86 processors. They multiply at least twice as fast as float32.

Plain int8 costs DeBERTa points of accuracy, because a few huge activations set the scale for all the others.
Here each token has its own scale, and a rotation first spreads those few over their neighbours.
"""

from functools import cache, cached_property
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


class Rounded:
    """Rows in 8 bits. Layers that read the same input can share one, which rounds when the first of them asks."""

    def __init__(self, rows: Tensor) -> None:
        self.rows = rows

    @cached_property
    def steps_and_peaks(self) -> tuple[Tensor, Tensor]:
        turned, peak = _rotated(self.rows)
        # Casting cuts off the fraction, so adding a half rounds. By way of int16 it is three times as fast.
        torch.addcmul(turned.new_full(turned.shape[1:], INPUT_ZERO + 0.5), turned, INPUT_STEPS / peak, out=turned)
        return turned.to(torch.int16).to(torch.uint8), peak


def through(layer: nn.Module, inputs: Rounded) -> Tensor:
    """The output of a plain linear layer, of one in 8 bits, or of an adapted one."""
    return layer(inputs.rows) if isinstance(layer, nn.Linear) else layer(inputs.rows, inputs)


class _Matrix:
    def __init__(self, weight: Tensor, bias: Tensor) -> None:
        turned, peak = _rotated(weight)
        self.packed = torch.ops.onednn.qlinear_prepack(turned.mul_(WEIGHT_STEPS / peak).round_().to(torch.int8), None)
        self.scales, self.bias = peak.flatten() / WEIGHT_STEPS, bias
        self.zeros = torch.zeros(len(weight), dtype=torch.long)

    def times(self, inputs: Rounded) -> Tensor:
        """inputs @ weight.T + bias, in the number format that a linear layer would give."""
        dtype = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else torch.float32
        steps, peak = inputs.steps_and_peaks
        product = torch.ops.onednn.qlinear_pointwise(
            *(steps, 1 / INPUT_STEPS, INPUT_ZERO),
            *(self.packed, self.scales, self.zeros),
            *(None, 1.0, 0, dtype, "none", [], ""),
        )
        torch.addcmul(self.bias.to(dtype), product, peak.to(dtype), out=product)
        return product.view(*inputs.rows.shape[:-1], -1)


class Int8Linear(nn.Module):
    """Passes gradients back to its input, in 8 bits too, if it is made `for_training`."""

    def __init__(self, layer: nn.Linear, *, for_training: bool = False) -> None:
        super().__init__()
        weight = layer.weight.detach()
        self.matrix = _Matrix(weight, layer.bias.detach())
        self.transposed = _Matrix(weight.T, weight.new_zeros(layer.in_features)) if for_training else None

    def forward(self, inputs: Tensor, rounded: Rounded | None = None) -> Tensor:
        return _Product.apply(inputs, rounded or Rounded(inputs), self)


class _Product(torch.autograd.Function):
    @staticmethod
    @torch.amp.custom_fwd(device_type="cpu")
    def forward(context: Any, inputs: Tensor, rounded: Rounded, layer: Int8Linear) -> Tensor:
        context.transposed = layer.transposed
        return layer.matrix.times(rounded)

    @staticmethod
    @torch.amp.custom_bwd(device_type="cpu")
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        """A row of the batch whose gradient is zero costs nothing."""
        (gradient,), matrix = gradients, context.transposed
        live = torch.linalg.vector_norm(gradient, dim=tuple(range(1, gradient.dim()))).nonzero().flatten()
        if len(live) == len(gradient):
            return matrix.times(Rounded(gradient)), None, None
        passed = gradient.new_zeros(*gradient.shape[:-1], len(matrix.scales))
        if len(live):
            passed.index_copy_(0, live, matrix.times(Rounded(gradient.index_select(0, live))).to(passed.dtype))
        return passed, None, None
