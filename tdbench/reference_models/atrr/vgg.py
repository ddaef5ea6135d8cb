from mmocr.registry import MODELS
from torch import Tensor, nn
from torchvision.models.vgg import cfgs, make_layers

from tdbench.reference_models.imagenet import load_imagenet
from tdbench.reference_models.two_stage.squeeze_excitation import stage_gates

_STAGE_WIDTHS = (64, 128, 256, 512, 512)


@MODELS.register_module()
class SEVGG16(nn.Module):
    """VGG16's convolutions with an SE block after each stage (ATRR, Table 1)."""

    def __init__(
        self,
        imagenet: str | None = None,
        squeeze_excitation: bool = True,
        pool5: bool = False,
        frozen_stages: int = 2,
    ) -> None:
        """The stride is 16, as in Faster R-CNN, or 32 with `pool5`."""
        super().__init__()
        self.imagenet = imagenet
        self.features = make_layers(cfgs["D"] if pool5 else cfgs["D"][:-1])
        pools = [index + 1 for index, layer in enumerate(self.features) if isinstance(layer, nn.MaxPool2d)]
        self._stage_starts = [0, *pools[:4], len(self.features)]
        self.gates = stage_gates(_STAGE_WIDTHS, squeeze_excitation)
        self.features[: self._stage_starts[frozen_stages]].requires_grad_(False)

    def init_weights(self) -> None:
        if self.imagenet:
            weights = load_imagenet(self.imagenet)
            self.features.load_state_dict({name: weights[f"features.{name}"] for name in self.features.state_dict()})

    def forward(self, images: Tensor) -> tuple[Tensor]:
        features = images
        for start, stop, gate in zip(self._stage_starts, self._stage_starts[1:], self.gates, strict=False):
            features = gate(self.features[start:stop](features))
        return (features,)
