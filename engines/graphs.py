"""A training step on a GPU as one CUDA graph, recorded once for each shape of batch.

A small batch keeps a GPU waiting while Python launches some thousands of kernels. A graph launches them all at once.
"""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.func import functional_call


class Replayed:
    """`network(**batch)`, which returns a loss, on a CUDA device. It may not read a tensor's values on the host."""

    def __init__(self, network: nn.Module) -> None:
        self.network = network
        self.trained = {name: weights for name, weights in network.named_parameters() if weights.requires_grad}
        self.sizes = [weights.numel() for weights in self.trained.values()]
        # The graphs run one at a time, so they share their working memory and the place of their results.
        self.pool, self.stream = torch.cuda.graph_pool_handle(), torch.cuda.Stream()
        self.loss, self.gradients = torch.zeros((), device="cuda"), torch.zeros(sum(self.sizes), device="cuda")
        self.graphs: dict[tuple[torch.Size, ...], tuple[torch.cuda.CUDAGraph, dict[str, Tensor]]] = {}

    def __call__(self, **batch: Tensor) -> Tensor:
        shapes = tuple(values.shape for values in batch.values())
        if shapes not in self.graphs:
            inputs = {key: values.clone() for key, values in batch.items()}
            self.graphs[shapes] = self._record(inputs), inputs
        graph, inputs = self.graphs[shapes]
        for key, values in batch.items():
            inputs[key].copy_(values)
        graph.replay()
        return _Solved.apply(self, *self.trained.values())

    def _record(self, inputs: Mapping[str, Tensor]) -> torch.cuda.CUDAGraph:
        graph = torch.cuda.CUDAGraph()
        # The libraries choose their kernels in a first run, which they cannot do while it is recorded.
        self.stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self.stream):
            self._step(inputs)
        with torch.cuda.graph(graph, self.pool, self.stream, capture_error_mode="thread_local"):
            self._step(inputs)
        return graph

    def _step(self, inputs: Mapping[str, Tensor]) -> None:
        # The weights' own autograd nodes may belong to another stream, so aliases stand in for them.
        aliases = {name: weights.detach().requires_grad_() for name, weights in self.trained.items()}
        # Autocast's cache would leave the graph with the weights as they were at its recording.
        with torch.autocast("cuda", enabled=False, cache_enabled=False):
            loss = functional_call(self.network, aliases, kwargs=dict(inputs))
            gradients = torch.autograd.grad(loss, list(aliases.values()), materialize_grads=True)
        torch.cat([gradient.flatten() for gradient in gradients], out=self.gradients)
        self.loss.copy_(loss.detach())


class _Solved(torch.autograd.Function):
    """The latest replay's loss, whose backward pass hands out the gradients that the replay found."""

    @staticmethod
    def forward(context: Any, replayed: Replayed, *weights: Tensor) -> Tensor:
        context.replayed = replayed
        return replayed.loss.clone()

    @staticmethod
    def backward(context: Any, *scale: Tensor) -> tuple[Tensor | None, ...]:
        replayed = context.replayed
        parts = (replayed.gradients * scale[0]).split(replayed.sizes)
        return None, *(part.view_as(weights) for part, weights in zip(parts, replayed.trained.values(), strict=True))
