import torch


def layer_type(device: torch.device, reduced: bool) -> torch.dtype:
    """bfloat16, if reduced precision is wanted and the hardware has it natively."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if reduced and native else torch.float32


def reduced_precision(device: torch.device, wanted: bool) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=layer_type(device, wanted) == torch.bfloat16)
