"""The parameters and defaults of the PyTorch calls that are compared by their arguments."""

_PLACED = "device=None, dtype=None"
_LEGACY = "size_average=None, reduce=None"
_STACK = "bias=True, batch_first=False, dropout=0.0, bidirectional=False"
_CHANNELS = "in_channels, out_channels, kernel_size, stride=1, padding=0"
_POOL = "kernel_size, stride=None, padding=0"
_NORM = "num_features, eps=1e-5, momentum=0.1"
_BLOCK = "dim_feedforward=2048, dropout=0.1, activation='relu'"
_BLOCK_END = f"layer_norm_eps=1e-5, batch_first=False, norm_first=False, bias=True, {_PLACED}"
_ADAM = "betas=(0.9, 0.999), eps=1e-8"
_FLAGS = "maximize=False, differentiable=False"


def _in(module: str, table: dict[str, str]) -> dict[str, str]:
    """Spread a table whose keys list several names. `Conv#d` stands for `Conv1d`, `Conv2d` and `Conv3d`."""
    return {
        f"{module}.{name.replace('#', rank)}": parameters
        for names, parameters in table.items()
        for name in names.split()
        for rank in "123"
    }


LAYERS = _in(
    "torch.nn",
    {
        "Sequential": "*layers",
        "ModuleList ModuleDict": "modules=None",
        "Linear": f"in_features, out_features, bias=True, {_PLACED}",
        "LazyLinear": f"out_features, bias=True, {_PLACED}",
        "Bilinear": f"in1_features, in2_features, out_features, bias=True, {_PLACED}",
        "Conv#d": f"{_CHANNELS}, dilation=1, groups=1, bias=True, padding_mode='zeros', {_PLACED}",
        "ConvTranspose#d": f"{_CHANNELS}, output_padding=0, groups=1, bias=True, dilation=1, "
        f"padding_mode='zeros', {_PLACED}",
        "MaxPool#d": f"{_POOL}, dilation=1, return_indices=False, ceil_mode=False",
        "AvgPool1d": f"{_POOL}, ceil_mode=False, count_include_pad=True",
        "AvgPool2d AvgPool3d": f"{_POOL}, ceil_mode=False, count_include_pad=True, divisor_override=None",
        "AdaptiveAvgPool#d": "output_size",
        "AdaptiveMaxPool#d": "output_size, return_indices=False",
        "Upsample": "size=None, scale_factor=None, mode='nearest', align_corners=None, "
        "recompute_scale_factor=None",
        "Flatten": "start_dim=1, end_dim=-1",
        "Unflatten": "dim, unflattened_size",
        "Dropout Dropout#d AlphaDropout": "p=0.5, inplace=False",
        "BatchNorm#d": f"{_NORM}, affine=True, track_running_stats=True, {_PLACED}, *, bias=True",
        "InstanceNorm#d": f"{_NORM}, affine=False, track_running_stats=False, {_PLACED}, *, bias=True",
        "LayerNorm": f"normalized_shape, eps=1e-5, elementwise_affine=True, bias=True, {_PLACED}",
        "RMSNorm": f"normalized_shape, eps=None, elementwise_affine=True, {_PLACED}",
        "GroupNorm": f"num_groups, num_channels, eps=1e-5, affine=True, {_PLACED}, *, bias=True",
        "Embedding": "num_embeddings, embedding_dim, padding_idx=None, max_norm=None, norm_type=2.0, "
        f"scale_grad_by_freq=False, sparse=False, _weight=None, _freeze=False, {_PLACED}",
        "RNN": f"input_size, hidden_size, num_layers=1, nonlinearity='tanh', {_STACK}, {_PLACED}",
        "GRU": f"input_size, hidden_size, num_layers=1, {_STACK}, *, {_PLACED}",
        "LSTM": f"input_size, hidden_size, num_layers=1, {_STACK}, proj_size=0, {_PLACED}",
        "RNNCell": f"input_size, hidden_size, bias=True, nonlinearity='tanh', {_PLACED}",
        "GRUCell LSTMCell": f"input_size, hidden_size, bias=True, {_PLACED}",
        "MultiheadAttention": "embed_dim, num_heads, dropout=0.0, bias=True, add_bias_kv=False, "
        f"add_zero_attn=False, kdim=None, vdim=None, batch_first=False, {_PLACED}",
        "TransformerEncoderLayer TransformerDecoderLayer": f"d_model, nhead, {_BLOCK}, {_BLOCK_END}",
        "TransformerEncoder": "encoder_layer, num_layers, norm=None, enable_nested_tensor=True, mask_check=True",
        "TransformerDecoder": "decoder_layer, num_layers, norm=None",
        "Transformer": f"d_model=512, nhead=8, num_encoder_layers=6, num_decoder_layers=6, {_BLOCK}, "
        f"custom_encoder=None, custom_decoder=None, {_BLOCK_END}",
        "Identity": "*ignored",
        "Sigmoid Tanh LogSigmoid Softsign": "",
        "ReLU ReLU6 SELU SiLU Mish Hardsigmoid Hardswish": "inplace=False",
        "LeakyReLU": "negative_slope=0.01, inplace=False",
        "PReLU": f"num_parameters=1, init=0.25, {_PLACED}",
        "ELU CELU": "alpha=1.0, inplace=False",
        "GELU": "approximate='none'",
        "Softplus": "beta=1.0, threshold=20.0",
        "Softmax LogSoftmax": "dim=None",
    },
)

LOSSES = _in(
    "torch.nn",
    {
        "CrossEntropyLoss": "weight=None, size_average=None, ignore_index=-100, reduce=None, reduction='mean', "
        "label_smoothing=0.0",
        "NLLLoss": "weight=None, size_average=None, ignore_index=-100, reduce=None, reduction='mean'",
        "BCELoss": f"weight=None, {_LEGACY}, reduction='mean'",
        "BCEWithLogitsLoss": f"weight=None, {_LEGACY}, reduction='mean', pos_weight=None",
        "MSELoss L1Loss": f"{_LEGACY}, reduction='mean'",
        "SmoothL1Loss": f"{_LEGACY}, reduction='mean', beta=1.0",
        "HuberLoss": "reduction='mean', delta=1.0",
        "KLDivLoss": f"{_LEGACY}, reduction='mean', log_target=False",
    },
)

OPTIMIZERS = _in(
    "torch.optim",
    {
        "SGD": "params, lr=0.001, momentum=0, dampening=0, weight_decay=0, nesterov=False, *, "
        f"foreach=None, fused=None, {_FLAGS}",
        "Adam": f"params, lr=0.001, {_ADAM}, weight_decay=0, amsgrad=False, *, foreach=None, "
        f"capturable=False, fused=None, decoupled_weight_decay=False, {_FLAGS}",
        "AdamW": f"params, lr=0.001, {_ADAM}, weight_decay=0.01, amsgrad=False, *, foreach=None, "
        f"capturable=False, fused=None, {_FLAGS}",
        "Adamax": f"params, lr=0.002, {_ADAM}, weight_decay=0, foreach=None, *, capturable=False, {_FLAGS}",
        "NAdam": f"params, lr=0.002, {_ADAM}, weight_decay=0, momentum_decay=0.004, "
        f"decoupled_weight_decay=False, *, foreach=None, capturable=False, {_FLAGS}",
        "RAdam": f"params, lr=0.001, {_ADAM}, weight_decay=0, decoupled_weight_decay=False, *, "
        f"foreach=None, capturable=False, {_FLAGS}",
        "RMSprop": "params, lr=0.01, alpha=0.99, eps=1e-8, weight_decay=0, momentum=0, centered=False, "
        f"capturable=False, foreach=None, {_FLAGS}",
        "Adagrad": "params, lr=0.01, lr_decay=0, weight_decay=0, initial_accumulator_value=0, eps=1e-10, "
        f"foreach=None, *, fused=None, {_FLAGS}",
        "Adadelta": f"params, lr=1.0, rho=0.9, eps=1e-6, weight_decay=0, foreach=None, *, capturable=False, {_FLAGS}",
    },
)

SCHEDULERS = _in(
    "torch.optim.lr_scheduler",
    {
        "StepLR": "optimizer, step_size, gamma=0.1, last_epoch=-1",
        "MultiStepLR": "optimizer, milestones, gamma=0.1, last_epoch=-1",
        "ExponentialLR": "optimizer, gamma, last_epoch=-1",
        "LambdaLR MultiplicativeLR": "optimizer, lr_lambda, last_epoch=-1",
        "LinearLR": "optimizer, start_factor=0.3333333333333333, end_factor=1.0, total_iters=5, last_epoch=-1",
        "PolynomialLR": "optimizer, total_iters=5, power=1.0, last_epoch=-1",
        "CosineAnnealingLR": "optimizer, T_max, eta_min=0.0, last_epoch=-1",
        "CosineAnnealingWarmRestarts": "optimizer, T_0, T_mult=1, eta_min=0.0, last_epoch=-1",
        "SequentialLR": "optimizer, schedulers, milestones, last_epoch=-1",
        "OneCycleLR": "optimizer, max_lr, total_steps=None, epochs=None, steps_per_epoch=None, pct_start=0.3, "
        "anneal_strategy='cos', cycle_momentum=True, base_momentum=0.85, max_momentum=0.95, div_factor=25.0, "
        "final_div_factor=10000.0, three_phase=False, last_epoch=-1",
        "ReduceLROnPlateau": "optimizer, mode='min', factor=0.1, patience=10, threshold=0.0001, "
        "threshold_mode='rel', cooldown=0, min_lr=0, eps=1e-8",
    },
)

DATA = _in(
    "torch.utils.data",
    {
        "DataLoader": "dataset, batch_size=1, shuffle=None, sampler=None, batch_sampler=None, num_workers=0, "
        "collate_fn=None, pin_memory=False, drop_last=False, timeout=0, worker_init_fn=None, "
        "multiprocessing_context=None, generator=None, *, prefetch_factor=None, persistent_workers=False, "
        "pin_memory_device='', in_order=True",
        "TensorDataset": "*tensors",
        "Subset": "dataset, indices",
        "random_split": "dataset, lengths, generator=None",
    },
)

_OTHERS = _in(
    "torch",
    {
        "save": "obj, f",
        "load": "f, map_location=None, pickle_module=None, *, weights_only=None, mmap=None",
        "manual_seed": "seed",
        "no_grad enable_grad cuda.is_available": "",
        "inference_mode": "mode=True",
        "set_grad_enabled": "mode",
        "nn.Parameter": "data=None, requires_grad=True",
        "nn.utils.clip_grad_norm_": "parameters, max_norm, norm_type=2.0, error_if_nonfinite=False, foreach=None",
        "nn.utils.clip_grad_value_": "parameters, clip_value, foreach=None",
    },
)

SIGNATURES = LAYERS | LOSSES | OPTIMIZERS | SCHEDULERS | DATA | _OTHERS | {"copy.deepcopy": "x, memo=None"}

# The methods of modules, optimizers and schedulers that are followed.
METHODS = {
    **dict.fromkeys([".eval", ".children", ".state_dict", ".cpu", ".cuda"], ""),
    ".train": "mode=True",
    ".parameters": "recurse=True",
    ".named_parameters": "",
    ".zero_grad": "set_to_none=True",
    ".step": "metrics=None, *, epoch=None, closure=None",
    ".load_state_dict": "state_dict, strict=True, assign=False",
    ".requires_grad_": "requires_grad=True",
    ".apply": "fn",
    ".to": "device=None, dtype=None, non_blocking=False",
}
