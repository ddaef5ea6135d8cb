"""ATRR, ContourNet, and whatever else `tdbench train` has trained."""

from pathlib import Path

from tdbench.bench.detectors.catalogue import needs_weights
from tdbench.bench.detectors.inferencer import as_detector
from tdbench.bench.detectors.interface import Detector, Request
from tdbench.core.errors import InputError
from tdbench.reference_models.checkpoints import WEIGHTS, stored_config
from tdbench.reference_models.configuration import profile_config


def open_detector(request: Request) -> Detector:
    named = needs_weights(request.name)
    weights = request.weights if named else Path(request.name)
    family, _, profile = request.name.partition("-")
    if weights and weights.is_dir():
        weights /= WEIGHTS
    config = stored_config(weights) if weights else profile_config(family, profile or "paper")
    if named and config.model.type.lower() != family:
        raise InputError(f"{weights} holds a model of type {config.model.type}, not {family}")
    config.model.test_cfg.full_precision = request.full_precision
    return as_detector(config, weights, request)
