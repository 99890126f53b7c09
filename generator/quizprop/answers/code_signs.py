"""Tells which framework a piece of code is written for, by its words alone."""

import re

_PYTORCH = r"\btorch\b|(?<![\w.])(?:nn\.[A-Zfiu]|optim\.|F\.[a-z]\w+\()"
_KERAS = r"\b(?:keras|tensorflow|tf|layers)\.|\bimport (?:keras|tensorflow)|\.(?:compile|fit)\(|\bDense\("
# Names that only PyTorch has, although they do not say so.
_PYTORCH_NAMES = (
    r"\b(?:DataLoader|TensorDataset|random_split|\w+LR|ReduceLROnPlateau\(opt|requires_grad|no_grad|keepdim=|clip_grad_)"
    r"|\.(?:zero_grad|state_dict|load_state_dict|unsqueeze|permute|detach|masked_fill|contiguous|clamp|numel|bmm|mm"
    r"|cuda|cpu|float|long|softmax|log_softmax|sigmoid|relu|view|size|eq|topk|pow|t|to|\w+[a-z]_)\("
    r"|\.backward\(\)|[(, ](?:start_)?dim ?= ?[-\d(]"
)
# What NumPy code could say too, but seldom does.
_PYTORCH_HABITS = (
    r"\.(?:eval|train|step|parameters)\(\)|\.transpose\((?!1, 0|0, 1)-?\d, ?-?\d\)|\.flatten\(\d|\.grad\b"
    r"|\bcriterion\(|loader\b|\bh_n\b|\bloss\.item\(\)|\.(?:exp|log|sqrt|abs|tanh)\(\)"
)
_NUMPY = r"\bnp\.|\bnumpy\b(?!\()|\baxis ?=|\bkeepdims\b|\.astype\(|\.dot\("


def framework_of(code: str) -> str:
    """Name the row of `FRAMEWORKS` for this code, or nothing if it does not show. NumPy belongs to "keras"."""
    code = re.sub(r"#.*", "", code)
    if re.search(_PYTORCH, code):
        return "pytorch"
    if re.search(_KERAS, code) or re.search(_NUMPY, code):
        return "keras"
    return "pytorch" if re.search(_PYTORCH_NAMES, code) or re.search(_PYTORCH_HABITS, code) else ""
