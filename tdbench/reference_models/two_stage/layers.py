from torch import nn


def convolution_stack(channels: int, width: int, count: int) -> nn.Sequential:
    """`count` 3×3 convolutions with ReLUs, and Kaiming's initial weights."""
    stack = nn.Sequential()
    for inputs in [channels, *[width] * count][:count]:
        layer = nn.Conv2d(inputs, width, 3, padding=1)
        nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")
        nn.init.zeros_(layer.get_parameter("bias"))
        stack.extend(nn.Sequential(layer, nn.ReLU()))
    return stack
