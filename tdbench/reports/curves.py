from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from tdbench.core.files import staged


def plot_curves(
    losses: Sequence[Sequence[float]], validations: Sequence[Mapping[str, float]], held_out: bool, target: Path
) -> None:
    """A run's loss and its validation Hmean, by step."""
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    loss, hmean = figure.subplots(1, 2, sharex=True)
    loss.plot([step for step, _ in losses], [value for _, value in losses])
    hmean.plot([each["step"] for each in validations], [100 * each["hmean"] for each in validations], marker="o")
    loss.set(title="Training loss", xlabel="step", ylim=(0, None))
    hmean.set(title=f"Hmean (%) on {'held-out' if held_out else 'training'} images", xlabel="step", ylim=(0, 100))
    for axes in (loss, hmean):
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
    with staged(target) as draft:
        figure.savefig(draft, dpi=100)
