"""Time scoring through each interface, with MMOCR's own metric beside ours.

python benchmarks/scoring.py GT PRED [--protocol icdar15]
"""

import argparse
import statistics
import subprocess
import sys
import timeit
from functools import partial

import tdbench.reference_models  # isort: skip
import torch
from mmocr.evaluation import HmeanIOUMetric

from tdbench.reference_models.metric import TextDetectionMetric
from tdbench.scoring import load_pair

REPEATS = 5


def as_samples(labels, predictions):
    samples = []
    for image, truth in labels.regions.items():
        found = predictions.regions.get(image, [])
        samples.append(
            {
                "gt_instances": {
                    "polygons": [region.points.ravel() for region in truth],
                    "ignored": torch.tensor([region.ignored for region in truth], dtype=torch.bool),
                },
                "pred_instances": {
                    "polygons": [region.points.ravel() for region in found],
                    "scores": torch.ones(len(found)),
                },
            }
        )
    return samples


def run_metric(make_metric, samples):
    metric = make_metric()
    metric.process(None, samples)
    return metric.compute_metrics(metric.results)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gt")
    parser.add_argument("pred")
    parser.add_argument("--protocol", default="icdar15")
    options = parser.parse_args()
    labels, predictions = load_pair(options.gt, options.pred, None, None, yx=False)
    samples = as_samples(labels, predictions)
    command = [sys.executable, "-m", "tdbench", "eval", options.gt, options.pred, "--protocol", options.protocol]
    work = {
        "command": partial(subprocess.run, command, check=True, capture_output=True),
        "Python, from files": partial(tdbench.evaluate, options.gt, options.pred, options.protocol),
        "Python, in memory": partial(tdbench.evaluate, labels, predictions, options.protocol),
        "our MMOCR metric": partial(run_metric, partial(TextDetectionMetric, options.protocol), samples),
        "MMOCR's HmeanIOUMetric": partial(run_metric, HmeanIOUMetric, samples),
    }
    for name, call in work.items():
        print(f"{name}: {statistics.median(timeit.repeat(call, number=1, repeat=REPEATS)):.3f} s")


if __name__ == "__main__":
    main()
