"""Refuses a model, as a script left it, unless its counts are certain."""

import ast

from quizprop.answers.pytorch.reader.objects import Module, is_uncounted
from quizprop.answers.pytorch.reader.script import TorchInterpreter
from quizprop.source.scripts.cells import SourceFile
from quizprop.source.scripts.doubts import is_unknown
from quizprop.source.scripts.refusals import MAX_LAYERS, MAX_SIZE, OWN_FILE, error_about, refuse_if_doubted
from quizprop.source.trees import nodes_in
from quizprop.source.values import DefinedFunction

_SIZE_IT = 'Give it the shape of one example, as in --input 3x32x32, or input = "3x32x32" in an exam file.'


def require_countable(source: SourceFile, interpreter: TorchInterpreter, model: Module) -> None:
    """Raise a QuizpropError that names the first line at which the model's counts are in doubt."""
    modules = model.named_modules()
    if sum(one.is_layer for _, one in modules) > MAX_LAYERS:
        raise source.error(model.line, f"the model has more than {MAX_LAYERS:,} layers.")
    for _, module in modules:
        if module.problem:
            raise error_about(source, module.line, *module.problem)
        refuse_if_doubted(source, interpreter.doubts, module)
        for name, value in module.attributes.items():
            if is_uncounted(module, name):
                line = value.parts[1] if is_unknown(value) else module.line
                problem = f"{name} of {module.type_name} could have parameters, and is not known"
                raise error_about(source, line, problem, value)
        for name, parameter in module.own_parameters():
            refuse_if_doubted(source, interpreter.doubts, parameter)
            is_sized = parameter.shape is not None and max(parameter.shape, default=0) <= 4 * MAX_SIZE
            if not is_sized and not module.kind.startswith("Lazy"):
                raise error_about(
                    source, parameter.line, f"the shape of the parameter {name} is not known", parameter.data
                )
        if module.of and (line := _changed_in_forward(interpreter, module)):
            raise source.error(line, "forward changes the model, so its counts are not fixed.", OWN_FILE)
        for name in ("parameters", "named_parameters", "train", "eval", "to"):
            method = next((one.attributes[name] for one in module.lineage() if name in one.attributes), None)
            if isinstance(method, DefinedFunction) and (
                "parameters" in name or _changes(interpreter, method.node)
            ):
                raise source.error(method.node.lineno, f"a module's own {name} is not understood.", OWN_FILE)


def require_sized(source: SourceFile, model: Module, no_chain: str) -> None:
    """Refuse a model that has a lazy layer which no input has reached."""
    for _, module in model.named_modules():
        if module.kind.startswith("Lazy"):
            problem = f"the size of {module.kind} depends on its input"
            if no_chain:
                raise source.error(
                    module.line, f"{problem}, and {no_chain}.", "Write its number of inputs out."
                )
            raise source.error(module.line, f"{problem}.", _SIZE_IT)


def _changed_in_forward(interpreter: TorchInterpreter, module: Module) -> int:
    """Return the line at which `forward`, or a method that it names, could add or freeze a parameter; else 0."""
    names = ["forward", "__call__"]
    for name in names:
        for method in (one.attributes.get(name) for one in module.lineage()):
            if isinstance(method, DefinedFunction):
                if line := _changes(interpreter, method.node):
                    return line
                used = {one.attr for one in nodes_in(method.node) if isinstance(one, ast.Attribute)}
                names += sorted(used - {*names, "__init__"})
    return 0


def _changes(interpreter: TorchInterpreter, method: ast.FunctionDef) -> int:
    """Return the first line of a method that makes a layer with weights or freezes one; else 0."""
    for node in nodes_in(method):
        interpreter.budget.spend(0.5)
        match node:
            case ast.Call() if interpreter.makes_layer(node):
                return node.lineno
            case ast.Attribute(attr="requires_grad", ctx=ast.Store()) | ast.Attribute(attr="requires_grad_"):
                return node.lineno
    return 0
