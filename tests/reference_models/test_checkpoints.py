import pytest
import torch
from mmocr.apis import TextDetInferencer

from tdbench import InputError, evaluate
from tdbench.converters.readers import read_regions
from tdbench.reference_models.checkpoints import read_checkpoint, stored_config
from tdbench.reference_models.configuration import build_config
from tdbench.reference_models.training import train

pytestmark = pytest.mark.xdist_group("checkpoints")


@pytest.fixture(scope="module")
def trained(scenes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    overrides = {"train_cfg.max_iters": 2, "model.test_cfg.min_score": 0, "default_hooks.checkpoint.select": False}
    train(build_config("atrr", "quick", scenes, overrides=overrides), folder)
    return folder


def test_run_gives_what_mmocrs_inferencer_saves(trained, scenes, command, tmp_path):
    images, config, weights = scenes.folder / "test", trained / "config.py", trained / "weights.pth"
    TextDetInferencer(str(config), str(weights))(str(images), out_dir=str(tmp_path), save_pred=True)
    saved = read_regions(tmp_path / "preds", predictions=True)
    assert (saved.format, len(list(saved)) > 0) == ("mmocr-inferencer", True)
    for number, named in enumerate([[trained], ["atrr", "--weights", weights], [config, "--weights", weights]]):
        assert command("run", *named, images, "--out", tmp_path / str(number))[0] == 0
        assert evaluate(saved, tmp_path / str(number), "icdar15").hmean > 0.9


def test_another_models_weights_are_refused(trained, scenes, command, tmp_path):
    for name, message in (("contournet", "not contournet"), ("mmocr-dbnet", "does not fit")):
        arguments = scenes.folder / "test", "--weights", trained / "weights.pth", "--out", tmp_path / "o"
        assert message in command("run", name, *arguments)[2]


@pytest.mark.parametrize(
    "attack", ["open({!r}, 'w')", "dict(type='builtins.open', file={!r}, mode='w')", "dict(_scope_={!r})"]
)
def test_an_embedded_config_is_never_run(trained, tmp_path, attack):
    stored = read_checkpoint(trained / "weights.pth")
    stored["meta"]["cfg"] += f"\nmodel = dict(type='ATRR', neck={attack.format(str(tmp_path / 'ran'))})\n"
    torch.save(stored, tmp_path / "w.pth")
    with pytest.raises(InputError, match="did not write it"):
        stored_config(tmp_path / "w.pth")
    assert not (tmp_path / "ran").exists()
