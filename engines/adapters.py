"""Low-rank adapters (Hu et al., 2021) on an encoder's upper layers, which are folded into its weights afterwards.

The weights themselves stay frozen, so no gradient is worked out for them, none at all for the lower layers,
and a CPU can multiply by them in 8 bits.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from engines.encoder import project_distances
from engines.int8 import Int8Linear, Rounded, linear_layers, suits, through
from engines.training import Schedule

RANK, GAIN = 16, 2.0
RATE = 12  # Times the schedule's learning rate, which is meant for whole matrices.
FEWEST_LAYERS = 6


class Adapted(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        self.frozen = Int8Linear(layer, for_training=True) if suits(layer) else layer
        self.down = nn.Linear(layer.in_features, RANK, bias=False, device=layer.weight.device)
        self.up = nn.Parameter(layer.weight.new_zeros(RANK, layer.out_features))

    def forward(self, inputs: Tensor, rounded: Rounded | None = None) -> Tensor:
        outputs = through(self.frozen, rounded or Rounded(inputs))
        return outputs.flatten(0, -2).addmm(self.down(inputs).flatten(0, -2), self.up, alpha=GAIN).view_as(outputs)

    def change(self) -> Tensor:
        return GAIN * self.up.detach().T @ self.down.weight.detach()


@contextmanager
def adapting(model: Any, schedule: Schedule) -> Iterator[torch.optim.Optimizer]:
    """Within the block, only adapters and the head learn, by the optimizer given. After it the model is plain again."""
    layers = model.base_model.encoder.layer
    first = max(0, min(len(layers) - FEWEST_LAYERS, len(layers) // 2))
    lower, upper = linear_layers(layers[:first]), linear_layers(layers[first:])
    model.base_model.requires_grad_(False)
    head = [weights for weights in model.parameters() if weights.requires_grad]
    project_distances(model, layers[:first])
    for parent, name, layer in lower:
        setattr(parent, name, Int8Linear(layer) if suits(layer) else layer)
    for parent, name, layer in upper:
        setattr(parent, name, Adapted(layer))
    # So few weights need no dropout, and drawing its masks is slow on a CPU.
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0.0
    adapters = [weights for weights in layers.parameters() if weights.requires_grad]
    groups: list[dict[str, Any]] = [{"params": head}, {"params": adapters, "lr": RATE * schedule.learning_rate}]
    yield torch.optim.AdamW(
        groups, schedule.learning_rate, eps=schedule.adam_epsilon, weight_decay=schedule.weight_decay, fused=True
    )
    for parent, name, layer in upper:
        layer.weight.data += getattr(parent, name).change()
    for module in layers.modules():
        vars(module).pop("projected_distances", None)
    for parent, name, layer in lower + upper:
        setattr(parent, name, layer)
