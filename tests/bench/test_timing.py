import pytest
import torch

from tdbench.bench.timing import frames_per_second, network_clock


def test_fps_is_end_to_end_and_leaves_out_warm_up():
    elapsed = []

    class Network(torch.nn.Module):
        def forward(self):
            elapsed.append(0.01 if elapsed else 1)

    network = Network()

    def detect(frame):
        network()
        elapsed.append(0.03)

    assert frames_per_second(detect, [None], lambda: sum(elapsed)) == pytest.approx(25)
    with network_clock([network], lambda: sum(elapsed)) as clock:
        assert frames_per_second(detect, [None], clock) == pytest.approx(100)
