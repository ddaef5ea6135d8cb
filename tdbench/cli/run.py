"""Run a detector over a folder of images. The same command resumes an interrupted run.

tdbench run rapidocr photos/ --out runs/rapidocr && tdbench eval labels/ runs/rapidocr
"""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import redirect_stdout
from pathlib import Path

from tdbench.bench.detectors.catalogue import adapter_of, describe_names, needs_weights, open_detector
from tdbench.bench.detectors.interface import Request
from tdbench.cli.detector_options import add_detector_arguments, find_images, require_taker_of_device
from tdbench.cli.messages import warn
from tdbench.core.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("detector", metavar="DETECTOR", help=describe_names())
    parser.add_argument("images", type=Path, metavar="IMAGES", help="a folder, or one image")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--weights", type=Path, metavar="FILE", help="for our models and MMOCR's")
    add_detector_arguments(parser, "own")
    parser.add_argument("--draw", action="store_true", help="also write each image with its detections, in overlays/")


def run(options: Namespace) -> int:
    from tdbench.bench.predicting import predict_folder

    name, images = options.detector, find_images(options.images)
    if needs_weights(name) and not options.weights:
        raise InputError(f"{name} needs --weights; `tdbench train` makes them for our models")
    if options.scale and not adapter_of(name).in_mmocr:
        raise InputError("--scale applies only to our models and MMOCR's")
    require_taker_of_device(options.device, [name])
    request = Request(name, options.weights, options.scale, options.fp32, options.device, keep_weak=True)
    with redirect_stdout(sys.stderr):
        detector = open_detector(request)
    predictions = predict_folder(request.label, detector, images, options.out, options.draw)
    warn(predictions.warnings)
    found = sum(map(len, predictions.regions.values()))
    print(f"{found:,} detections in {len(predictions.regions):,} of {len(images):,} images: {options.out}")
    return 0
