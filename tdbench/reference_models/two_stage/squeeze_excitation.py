from collections.abc import Sequence

from torch import Tensor, nn

_REDUCTION = 16


class SqueezeExcitation(nn.Module):
    """An SE block that starts as the identity, so that ImageNet features pass through it unharmed."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.squeeze = nn.Linear(channels, max(channels // _REDUCTION, 4))
        self.excite = nn.Linear(self.squeeze.out_features, channels)
        nn.init.zeros_(self.excite.weight)
        nn.init.zeros_(self.excite.bias)

    def forward(self, features: Tensor) -> Tensor:
        gates = 2 * self.excite(self.squeeze(features.mean(dim=(2, 3))).relu()).sigmoid()
        return features * gates[:, :, None, None]


def stage_gates(widths: Sequence[int], enabled: bool) -> nn.ModuleList:
    return nn.ModuleList(SqueezeExcitation(width) if enabled else nn.Identity() for width in widths)
