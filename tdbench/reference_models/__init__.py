"""ATRR and ContourNet inside MMOCR.

Import this before MMOCR: it makes MMOCR importable, then registers our parts with it.
"""

from importlib import import_module

from tdbench.reference_models.compat import make_mmocr_importable

_REGISTERING_MODULES = (
    "atrr.pair_head",
    "atrr.vgg",
    "contournet.contour_head",
    "contournet.deformable_pooling",
    "contournet.point_regression",
    "data.colours",
    "data.dataset",
    "data.loading",
    "data.transforms",
    "dbnet",
    "hooks",
    "loop",
    "metric",
    "muon",
    "two_stage.box_head",
    "two_stage.delta_regression",
    "two_stage.detector",
    "two_stage.mask_head",
    "two_stage.pooling",
    "two_stage.resnet",
    "two_stage.rpn",
)

make_mmocr_importable()
for _module in _REGISTERING_MODULES:
    import_module(f"{__name__}.{_module}")
