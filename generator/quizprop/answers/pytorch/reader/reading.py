"""Reads the PyTorch model in a parsed script or notebook."""

from contextlib import suppress

from quizprop.answers.numpy.library import LIBRARY as NUMPY
from quizprop.answers.pytorch.names import ALIASES, USUAL_IMPORTS
from quizprop.answers.pytorch.reader.chain import engine_network
from quizprop.answers.pytorch.reader.checks import require_countable, require_sized
from quizprop.answers.pytorch.reader.forward import ForwardInterpreter, NoChain, Step, WrongInput
from quizprop.answers.pytorch.reader.layers import SIGNATURES
from quizprop.answers.pytorch.reader.listing import listing_code, plain
from quizprop.answers.pytorch.reader.objects import Module, Shape
from quizprop.answers.pytorch.reader.tables import question_table, summary_table
from quizprop.engine import Network
from quizprop.frameworks import PYTORCH, using
from quizprop.source.libraries import Libraries
from quizprop.source.library import Library
from quizprop.source.scripts.cells import SourceFile
from quizprop.source.scripts.refusals import WORK_PER_FILE, refuse_if_several, within_limits
from quizprop.source.values import Budget, OverBudget

# Only the names: the reader itself says what each call gives. Listing a class lets `import *` find it.
_NAMES = Library(
    usual_imports={"OrderedDict": "collections.OrderedDict", **USUAL_IMPORTS},
    aliases={f"torch.nn.{kind}": f"torch.nn.{kind}" for kind in ["Module", "Parameter", *SIGNATURES.declared]}
    | ALIASES,
)


def pytorch_model(source: SourceFile, shape: Shape, as_written: bool) -> Network | None:
    """Read the one PyTorch model in a file, if it has any. `shape` is that of one example, or is empty."""
    interpreter = ForwardInterpreter(Libraries(_NAMES, NUMPY), Budget(3 * WORK_PER_FILE))
    with within_limits(source, interpreter), using(PYTORCH):
        interpreter.run_script(source.statements)
        if interpreter.refusal:
            raise source.error(*interpreter.refusal)
        if not (models := interpreter.outermost_models()):
            return None
        for model in models:
            require_countable(source, interpreter, model)
        refuse_if_several(source, [(model.line, listing_code(model)) for model in models])
        # Tracing runs `forward`, which may leave doubts and attributes behind. They say nothing of the counts.
        model, steps, no_chain = interpreter.copy_of(models[0], {}), list[Step](), ""
        if shape:
            steps, no_chain = _traced(source, interpreter, model, shape)
        elif not as_written and (width := _first_width(model)):
            with suppress(NoChain, WrongInput, OverBudget):
                steps = interpreter.trace(model, width)
        require_sized(source, model, no_chain)
        if as_written:
            return summary_table(model, steps, shape, no_chain)
        return engine_network(model, steps) or question_table(model, no_chain)


def _traced(
    source: SourceFile, interpreter: ForwardInterpreter, model: Module, shape: Shape
) -> tuple[list[Step], str]:
    """Return the steps of a model's chain, or else the reason why there is none."""
    try:
        return interpreter.trace(model, shape), ""
    except NoChain as problem:
        return [], f"{problem.args[1]} ({source.place(problem.args[0])})"
    except (OverBudget, RecursionError):
        return [], "forward is too long to follow"
    except WrongInput as problem:
        layer, reaching, needs = problem.args
        raise source.error(
            layer.line,
            f"with an input of {'x'.join(map(str, shape))}, this {layer.type_name} gets "
            f"({', '.join(map(str, ['N', *reaching]))}), but it {needs}.",
            "Give one example's shape, with the channels first and no batch axis, as in 3x32x32.",
        ) from None


def _first_width(model: Module) -> Shape:
    """Return the input that a model must take if it passes vectors through its Linear layers."""
    first = next((one for _, one in model.named_modules() if one.own_parameters()), model)
    width = plain(first.arguments.get("in_features"))
    return (width,) if type(width) is int else ()
