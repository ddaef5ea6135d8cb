from typing import Any

import torch
from torch import Tensor


def has_fused_operators() -> bool:
    """Whether torch.compile would use them here. On Arm's ACL, which oneDNN then calls, it does not.

    >>> has_fused_operators() in (True, False)
    True
    """
    onednn = torch.backends.mkldnn
    return bool(onednn.enabled) and onednn.is_available() and not torch.ops.mkldnn._is_mkldnn_acl_supported()


class PackedConvolution:
    """A convolution on the CPU whose weights are put into oneDNN's layout once, on first use.

    It calls the operators that torch.compile lowers to, without its compiler and its wait for each new image size.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, geometry: tuple[Any, ...], relu: bool = False) -> None:
        """`geometry` is the padding, stride, dilation and groups."""
        self._weight, self._bias, self._geometry = weight, bias, geometry
        self._activation: tuple[Any, ...] = ("relu" if relu else "none", [], "")

    def __call__(self, features: Tensor, shortcut: Tensor | None = None) -> Tensor:
        if not self._weight.is_mkldnn:
            self._weight = torch.ops.mkldnn._reorder_convolution_weight(self._weight, *self._geometry, features.shape)
        convolve, layer = torch.ops.mkldnn._convolution_pointwise, (self._weight, self._bias, *self._geometry)
        if shortcut is None:
            return convolve(features, *layer, *self._activation)
        return convolve.binary(features, shortcut.to(features.dtype), *layer, "add", None, *self._activation)
