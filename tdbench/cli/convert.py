"""Write labels or predictions in another format, optionally as ATRR's pairs, and draw the training labels.

tdbench convert ctw1500/test/text_label_curve pairs/ --to icdar --pairs iou --draw drawn/
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from tdbench.cli.messages import inform, warn
from tdbench.cli.scoring_options import add_prediction_arguments
from tdbench.converters.context import Context
from tdbench.converters.format_table import FORMATS
from tdbench.converters.pair_rules import PAIR_RULES, assess_pairing, pair_labels
from tdbench.converters.readers import read_regions
from tdbench.converters.writers import WRITERS, write_regions
from tdbench.core.errors import InputError
from tdbench.core.files import require_unused
from tdbench.core.regions import RegionSet
from tdbench.scoring import load_predictions


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("src", type=Path, metavar="SRC", help="a folder, a zip archive or a file")
    parser.add_argument("dst", type=Path, metavar="DST", help="a new folder or .zip for icdar, otherwise a new file")
    parser.add_argument("--to", required=True, choices=WRITERS)
    parser.add_argument("--from", dest="format", metavar="F", help=f"{', '.join(FORMATS)} (default: from the content)")
    parser.add_argument(
        "--predictions", action="store_true", help="a number after the coordinates is a score, whatever its size"
    )
    add_prediction_arguments(parser)
    parser.add_argument("--pairs", choices=PAIR_RULES, help="write outlines whose vertex i faces vertex n-1-i")
    parser.add_argument(
        "--images", type=Path, metavar="DIR", help="the images (default: where the data set keeps them)"
    )
    parser.add_argument("--draw", type=Path, metavar="DIR", help="draw pairs and contour labels into this new folder")


def run(options: Namespace) -> int:
    from tdbench.converters.datasets import images_beside
    from tdbench.converters.drawing import write_drawings
    from tdbench.converters.images import attach_images, with_sizes

    for target in filter(None, (options.dst, options.draw)):
        require_unused(target)
    original = _read(options)
    if not original.regions:
        raise InputError(f"{options.src}: found no label file")
    warn(original.warnings)
    if options.draw or options.to != "icdar":
        found = with_sizes(attach_images(original, options.images or images_beside(options.src)))
        if options.draw and not found.files:
            raise InputError("found no image to draw on; name their folder with --images")
        if absent := len(original.regions) - len(found.files):
            warn([f"{absent} of {len(original.regions)} images were not found; name their folder with --images"])
        # An image that is not here keeps the name and size that its labels state.
        original.files |= found.files

    labels = pair_labels(original, options.pairs) if options.pairs else original
    if options.draw:
        write_drawings(found, labels if options.pairs else None, options.draw)
    write_regions(labels, options.dst, options.to)
    print(f"Wrote {sum(1 for _ in labels)} regions of {len(labels.regions)} images to {options.dst}")
    if options.pairs:
        report = assess_pairing(original, labels)
        print(report)
        for title, places in (("Damaged", report.damaged), ("Crossing pairs", report.crossing)):
            if places:
                inform(f"{title}: {', '.join(places)}")
    return 0


def _read(options: Namespace) -> RegionSet:
    if options.predictions or options.yx or options.coco:
        return load_predictions(options.src, RegionSet({}), options.format, options.yx, options.images, options.coco)
    return read_regions(options.src, options.format, predictions=None, context=Context(options.images))
