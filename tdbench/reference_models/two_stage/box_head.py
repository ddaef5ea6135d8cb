from collections.abc import Sequence
from typing import Any

from mmocr.registry import MODELS
from torch import Tensor, nn
from torch.nn import functional as F

from tdbench.reference_models.imagenet import load_imagenet
from tdbench.reference_models.two_stage.rpn import DeltaRegression
from tdbench.reference_models.two_stage.targets import paired_iou


@MODELS.register_module()
class TextBoxHead(nn.Module):
    """Text/non-text classification and box regression on two fully connected layers."""

    def __init__(
        self,
        channels: int,
        width: int,
        pooler: dict[str, Any],
        imagenet: str | None = None,
        beta: float = 1,
        scores_fit: bool = False,
    ) -> None:
        """`imagenet` names VGG16 weights whose first two classifier layers start ours, as in Faster R-CNN.

        With `scores_fit`, the score learns the refined box's IoU with its label, so that NMS keeps the best box.
        """
        super().__init__()
        self.imagenet, self.scores_fit = imagenet, scores_fit
        self.pooler = MODELS.build(pooler)
        self.regression = DeltaRegression(weights=(10, 10, 5, 5), beta=beta)
        self.fc1 = nn.Linear(channels * self.pooler.size**2, width)
        self.fc2 = nn.Linear(width, width)
        self.classify = nn.Linear(width, 2)
        self.regress = nn.Linear(width, 4)
        for layer, deviation in ((self.classify, 0.01), (self.regress, 0.001)):
            nn.init.normal_(layer.weight, std=deviation)
            nn.init.zeros_(layer.bias)

    def init_weights(self) -> None:
        if self.imagenet:
            weights = load_imagenet(self.imagenet)
            for name, layer in (("pre_logits.fc1", self.fc1), ("pre_logits.fc2", self.fc2)):
                layer.load_state_dict({"weight": weights[f"{name}.weight"].flatten(1), "bias": weights[f"{name}.bias"]})

    def forward(self, features: Sequence[Tensor], rois: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.fc2(self.fc1(self.pooler(features, rois).flatten(1)).relu()).relu()
        return self.classify(hidden).float(), self.regress(hidden).float()

    def predict(self, features: Sequence[Tensor], rois: Tensor) -> tuple[Tensor, Tensor]:
        """Text probabilities and refined boxes."""
        logits, offsets = self(features, rois)
        return logits.softmax(dim=1)[:, 1], self.regression.decode(offsets, rois[:, 1:])

    def loss(self, features: Sequence[Tensor], rois: Tensor, targets: Tensor) -> tuple[dict[str, Tensor], Tensor]:
        """The losses, and the text's refined boxes. The first RoIs are text, one a target, and the rest background."""
        logits, offsets = self(features, rois)
        text, samples = len(targets), max(len(rois), 1)
        refined = self.regression.decode(offsets[:text].detach(), rois[:text, 1:])
        is_text = paired_iou(refined, targets) if self.scores_fit else targets.new_ones(text)
        is_text = F.pad(is_text, (0, len(rois) - text))
        classification = F.binary_cross_entropy_with_logits(logits[:, 1] - logits[:, 0], is_text, reduction="sum")
        regression = self.regression.loss(offsets[:text], rois[:text, 1:], targets)
        return {"loss_box_cls": classification / samples, "loss_box_reg": regression / samples}, refined
