"""How PyTorch's modules are usually imported, and the several paths that lead to one thing."""

from quizprop.answers.pytorch.signatures import DATA, SCHEDULERS

USUAL_IMPORTS = {
    "torch": "torch",
    "nn": "torch.nn",
    "F": "torch.nn.functional",
    "optim": "torch.optim",
    "init": "torch.nn.init",
    "lr_scheduler": "torch.optim.lr_scheduler",
    "copy": "copy",
    "deepcopy": "copy.deepcopy",
    "clip_grad_norm_": "torch.nn.utils.clip_grad_norm_",
    "clip_grad_value_": "torch.nn.utils.clip_grad_value_",
    **{path.rpartition(".")[2]: path for path in [*DATA, *SCHEDULERS]},
}

ALIASES = {
    "torch.nn.parameter.Parameter": "torch.nn.Parameter",
    "torch.nn.utils.clip_grad": "torch.nn.utils",
    "torch.utils.data.dataloader.DataLoader": "torch.utils.data.DataLoader",
    "torch.utils.data.dataset": "torch.utils.data",
    "torch.random.manual_seed": "torch.manual_seed",
    **{
        f"torch.autograd.{name}": f"torch.{name}"
        for name in ("no_grad", "enable_grad", "inference_mode", "set_grad_enabled")
    },
    "torch.float": "torch.float32",
    "torch.double": "torch.float64",
    "torch.half": "torch.float16",
    "torch.long": "torch.int64",
    "torch.int": "torch.int32",
}
