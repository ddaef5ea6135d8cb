"""What a worker process imports in order to run a test's task."""

import json

import torch

from tdbench.reference_models.devices import current_device


def note_whether_cuda_can_start(run, target, on_progress):
    target.write_text(json.dumps({"in a bad fork": torch.cuda._is_in_bad_fork(), "device": current_device().type}))
