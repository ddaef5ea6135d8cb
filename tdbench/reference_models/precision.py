import torch


def reduced_precision(device: torch.device, wanted: bool) -> torch.autocast:
    """bfloat16 for the layers, if it is wanted and the hardware has it natively."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted and native)
