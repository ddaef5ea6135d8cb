"""A network's twin for inference: the same function, with its layers fused and its weights prepared once."""

import copy
from typing import Any, TypeVar

import torch
from mmdet.models.backbones.resnet import BasicBlock, Bottleneck, ResNet
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils import fuse_conv_bn_weights

from tdbench.reference_models.packing import PackedConvolution, has_fused_operators
from tdbench.reference_models.row_winograd import FEWEST_CHANNELS_IN_BFLOAT16, RowWinograd
from tdbench.reference_models.winograd import PreparedWinograd, is_wide_3x3

Network = TypeVar("Network", bound=nn.Module)


class FusedTwin:
    """Makes a network's twin on first use, and again once its weights have changed or moved."""

    def __init__(self, network: nn.Module) -> None:
        self._network = network
        self._state: object = None
        self._twin: nn.Module | None = None

    def __reduce__(self) -> tuple[type, tuple[nn.Module]]:
        # Packed weights can be neither copied nor pickled.
        return type(self), (self._network,)

    def forget(self) -> None:
        self._twin = None

    def get(self, dtype: torch.dtype) -> Any:
        state = dtype, [(weight.data_ptr(), weight._version) for weight in self._network.parameters()]
        if self._twin is None or state != self._state:
            self._twin, self._state = fused_twin(self._network, dtype), state
        return self._twin

    @torch.no_grad()
    def without_gradient(self, images: Tensor) -> Tensor:
        """The output of frozen layers during training, in the precision that autocast has set."""
        device = images.device.type
        return self.get(torch.get_autocast_dtype(device) if torch.is_autocast_enabled(device) else images.dtype)(images)


def fused_twin(network: Network, dtype: torch.dtype) -> Network:
    """It shares the hooks, and whatever is not fused."""
    twin = copy.copy(network)
    layers = dict(network.named_children())
    # Only in these does the order of the children say which follows which.
    names = list(layers) if isinstance(network, nn.Sequential | ResNet) else []
    twin._modules = {name: _fused(layer, dtype) for name, layer in layers.items()}
    for place, name in enumerate(names):
        if isinstance(convolution := twin._modules[name], FusedConvolution):
            for follower in names[place + 1 : place + 3]:
                if not convolution.absorb(layers[follower]):
                    break
                twin._modules[follower] = nn.Identity()
    return twin


def _fused(layer: nn.Module, dtype: torch.dtype) -> nn.Module:
    if isinstance(layer, BasicBlock | Bottleneck):
        return FusedResidualBlock(layer, dtype)
    if isinstance(layer, nn.Conv2d) and not isinstance(layer.padding, str):
        return FusedConvolution(layer, dtype)
    return CastLinear(layer, dtype) if type(layer) is nn.Linear else fused_twin(layer, dtype)


class FusedConvolution(nn.Module):
    """A convolution with the batch norm, shortcut and ReLU that follow it, in one pass over memory."""

    def __init__(self, convolution: nn.Conv2d, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight, self.bias, self.dtype = convolution.weight, convolution.bias, dtype
        self.geometry = convolution.padding, convolution.stride, convolution.dilation, convolution.groups
        self.norm: nn.BatchNorm2d | None = None
        self.relu = False
        self.by_onednn = self.weight.is_cpu and has_fused_operators()
        self.winograd: type[PreparedWinograd | RowWinograd] | None = None
        if self.weight.is_cpu and dtype == torch.float32 and is_wide_3x3(convolution):
            self.winograd = PreparedWinograd
        elif self.by_onednn and dtype == torch.bfloat16 and is_wide_3x3(convolution, FEWEST_CHANNELS_IN_BFLOAT16):
            self.winograd = RowWinograd
        self._prepared: Any = None

    def absorb(self, follower: nn.Module) -> bool:
        if isinstance(follower, nn.BatchNorm2d):
            self.norm = follower
        elif isinstance(follower, nn.ReLU):
            self.relu = True
        return isinstance(follower, nn.BatchNorm2d | nn.ReLU)

    def forward(self, features: Tensor, shortcut: Tensor | None = None) -> Tensor:
        if self.winograd:
            self._prepared = self._prepared or self.winograd(*self._folded(torch.float32))
            return self._finished(self._prepared(features.to(self.dtype)), shortcut)
        features = features.to(self.dtype, memory_format=torch.channels_last)
        if self.by_onednn:
            self._prepared = self._prepared or PackedConvolution(*self._folded(self.dtype), self.geometry, self.relu)
            return self._prepared(features, shortcut)
        padding, stride, dilation, groups = self.geometry
        weight, bias = self._prepared = self._prepared or self._folded(self.dtype)
        return self._finished(F.conv2d(features, weight, bias, stride, padding, dilation, groups), shortcut)

    def _finished(self, output: Tensor, shortcut: Tensor | None) -> Tensor:
        output = output if shortcut is None else output.add_(shortcut)
        return output.relu_() if self.relu else output

    def _folded(self, dtype: torch.dtype) -> tuple[Tensor, Tensor | None]:
        weight, bias = self.weight, self.bias
        if norm := self.norm:
            assert norm.running_mean is not None and norm.running_var is not None
            statistics = norm.running_mean, norm.running_var, norm.eps
            weight, bias = fuse_conv_bn_weights(weight, bias, *statistics, norm.weight, norm.bias)
        return weight.to(dtype, memory_format=torch.channels_last), None if bias is None else bias.to(dtype)


class FusedResidualBlock(nn.Module):
    def __init__(self, block: BasicBlock | Bottleneck, dtype: torch.dtype) -> None:
        super().__init__()
        self.steps = nn.ModuleList()
        for number in (1, 2, 3) if isinstance(block, Bottleneck) else (1, 2):
            step = FusedConvolution(getattr(block, f"conv{number}"), dtype)
            step.absorb(getattr(block, f"norm{number}"))
            step.absorb(block.relu)
            self.steps.append(step)
        self.shortcut = fused_twin(block.downsample or nn.Identity(), dtype)

    def forward(self, features: Tensor) -> Tensor:
        *first, last = self.steps
        shortcut = self.shortcut(features)
        for step in first:
            features = step(features)
        return last(features, shortcut)


class CastLinear(nn.Module):
    """Autocast would convert the weights again for every image."""

    def __init__(self, linear: nn.Linear, dtype: torch.dtype) -> None:
        super().__init__()
        self.weight, self.bias = linear.weight.detach().to(dtype), linear.bias.detach().to(dtype)

    def forward(self, features: Tensor) -> Tensor:
        return F.linear(features.to(self.weight.dtype), self.weight, self.bias)
