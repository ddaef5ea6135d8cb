import torch
from torchvision.ops import roi_align

from tdbench.reference_models.two_stage.pooling import PyramidRoIAlign


def test_values_and_gradients_equal_torchvisions_on_each_level():
    torch.manual_seed(0)
    levels = [torch.randn(2, 5, 20 // scale, 30 // scale, requires_grad=True) for scale in (1, 2)]
    rois = torch.tensor([[1, 3, 4, 50, 60.0], [0, 0, 0, 240, 160], [1, 10, 0, 240, 160]])
    ours = PyramidRoIAlign(7, [8, 16])(levels, rois)
    small, large = roi_align(levels[0], rois[:1], 7, 1 / 8, 2, True), roi_align(levels[1], rois[1:], 7, 1 / 16, 2, True)
    results = (
        [pooled, *torch.autograd.grad(pooled.square().sum(), levels)] for pooled in (ours, torch.cat([small, large]))
    )
    torch.testing.assert_close(*results, atol=1e-4, rtol=1e-4)
