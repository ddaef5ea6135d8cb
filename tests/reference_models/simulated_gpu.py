"""A GPU without the hardware: tensors that name another device and keep their values on the host.

Mixing them with host tensors raises, as on a GPU, and whatever would make the host wait is counted. PyTorch's own fake
tensors have no values, so they cannot get past NMS or sampling.

The device `cuda` has CUDA's autocast rules, but no backward pass, which needs a driver. `simulated` has one.
This patches PyTorch for good, so use a process of its own.
"""

from collections import Counter
from functools import partial

import torch
from torch.utils._python_dispatch import TorchDispatchMode, return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only

aten = torch.ops.aten
_HOST = torch.device("cpu")
_INDEXING = (aten.index, aten.index_put, aten.index_put_, aten._index_put_impl_)
_COPYING = (aten._to_copy, aten.copy_)


class OnGpu(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, values, device):
        layout = values.shape, values.stride(), values.storage_offset()
        tensor = cls._make_wrapper_subclass(cls, *layout, dtype=values.dtype, device=torch.device(device.type, 0))
        tensor.held = values
        return tensor

    def __repr__(self):
        return f"OnGpu({self.held})"

    @classmethod
    def __torch_dispatch__(cls, operator, types, args=(), kwargs=None):
        raise RuntimeError(f"{operator} was called outside SimulatedGpu")


class SimulatedGpu(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls, self.waits = Counter(), Counter()
        torch._C._ensureCUDADeviceGuardSet()
        torch._C._set_only_lift_cpu_tensors(True)
        torch.utils.backend_registration._setup_privateuseone_for_python_backend("simulated")
        torch.simulated.get_amp_supported_dtype = lambda: [torch.bfloat16]
        torch.autograd.set_multithreading_enabled(False)
        torch.autograd.set_multithreading_enabled(False)
        torch.__future__.set_overwrite_module_params_on_conversion(True)
        torch.backends.cudnn.enabled = False
        torch.Tensor.pin_memory = lambda tensor: tensor
        torch.cuda._lazy_init = lambda: None
        torch.cuda.is_available = torch.cuda.is_bf16_supported = lambda **_: True
        torch.cuda.device_count = lambda: 1
        torch.cuda.is_current_stream_capturing = lambda: False

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        kwargs, family = kwargs or {}, operator.overloadpacket
        tensors = [each for each in tree_leaves((args, kwargs)) if isinstance(each, torch.Tensor)]
        reads_gpu = any(isinstance(each, OnGpu) for each in tensors)
        from_host = any(not isinstance(each, OnGpu) and each.ndim for each in tensors)
        device = kwargs.get("device") or next((each.device for each in tensors if not each.is_cpu), _HOST)
        ends_on_gpu = device != _HOST
        self.calls[family.__name__] += 1
        if family in _COPYING:
            source, blocking = args[family is aten.copy_], not (kwargs.get("non_blocking") or any(args[2:]))
            ends_on_gpu = isinstance(args[0], OnGpu) if family is aten.copy_ else ends_on_gpu
            waits = isinstance(source, OnGpu) != ends_on_gpu and blocking
        elif family in _INDEXING and isinstance(args[0], OnGpu):
            waits = from_host or any(each is not None and each.dtype == torch.bool for each in args[1])
        elif reads_gpu and (from_host or family in _INDEXING):
            raise RuntimeError(f"{operator} was given tensors on both the GPU and the host")
        else:
            waits = reads_gpu and bool(
                {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape} & {*operator.tags}
            )
        self.waits[family.__name__] += waits
        result = _ON_THE_HOST.get(family, operator)(*tree_map(_on_host, args), **tree_map(_on_host, kwargs))
        if not ends_on_gpu or result is None:
            return result
        return return_and_correct_aliasing(
            operator, args, kwargs, tree_map_only(torch.Tensor, partial(OnGpu, device=device), result)
        )


def _on_host(value):
    return value.held if isinstance(value, OnGpu) else _HOST if isinstance(value, torch.device) else value


def _lstm_cell(input_gates, hidden_gates, cell, input_bias, hidden_bias):
    entering, kept, new, shown = (input_gates + hidden_gates + input_bias + hidden_bias).chunk(4, dim=1)
    gates = entering.sigmoid(), kept.sigmoid(), new.tanh(), shown.sigmoid()
    cell = gates[1] * cell + gates[0] * gates[2]
    return gates[3] * cell.tanh(), cell, torch.cat(gates, dim=1)


def _lstm_cell_backward(for_hidden, for_cell, old_cell, cell, gates, has_bias):
    (entering, kept, new, shown), level = gates.chunk(4, dim=1), cell.tanh()
    for_cell = for_hidden * shown * (1 - level**2) + (0 if for_cell is None else for_cell)
    for_gates = torch.cat([for_cell * new, for_cell * old_cell, for_cell * entering, for_hidden * level], dim=1)
    for_gates *= torch.cat([entering * (1 - entering), kept * (1 - kept), 1 - new**2, shown * (1 - shown)], dim=1)
    return for_gates, for_cell * kept, for_gates.sum(dim=0)


# CUDA's fused LSTM has no kernels for a CPU.
_ON_THE_HOST = {aten._thnn_fused_lstm_cell: _lstm_cell, aten._thnn_fused_lstm_cell_backward_impl: _lstm_cell_backward}
