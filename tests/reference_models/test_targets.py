import torch

from tdbench.reference_models.two_stage.pooling import PyramidRoIAlign
from tdbench.reference_models.two_stage.targets import BoxSampler, Truth

BOXES = torch.tensor([[0.0, 0, 40, 10], [100, 0, 140, 10], [110, 2, 120, 8], [90, 0, 160, 15], [300, 0, 340, 10]])


def sample(cared, ignored):
    truth = Truth([], *(torch.tensor(boxes).reshape(-1, 4).float() for boxes in (cared, ignored)))
    return [indices.tolist() for indices in BoxSampler(64, 0.5, 0.7, 0.3, keep_best=True)(BOXES, truth)]


def test_ignored_text_is_never_a_negative():
    assert sample([[0, 0, 40, 10]], [[100, 0, 140, 10]]) == [[0], [0], [4]]
    assert sample([], [[100, 0, 140, 10]]) == [[], [], [0, 4]]


def test_a_label_that_touches_nothing_claims_nothing():
    assert sample([[900, 900, 940, 910], [300, 0, 320, 10]], []) == [[4], [1], [0, 1, 2, 3]]


def test_boxes_are_pooled_from_the_level_of_their_size():
    strides = [4, 8, 16, 32]
    features = [torch.full((1, 1, 512 // stride, 512 // stride), float(stride)) for stride in strides]
    rois = torch.tensor([[0.0, 0, 0, side, side] for side in (400, 160, 10, 159)])
    assert PyramidRoIAlign(1, strides)(features, rois).flatten().tolist() == [32, 16, 4, 8]
