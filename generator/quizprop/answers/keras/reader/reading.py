"""Reads the Keras model in a parsed script or notebook."""

from quizprop.answers.code import libraries_of
from quizprop.answers.keras.reader.functional import FUNCTIONAL, FunctionalInterpreter
from quizprop.answers.keras.reader.network import NetworkBuilder
from quizprop.engine import Network
from quizprop.frameworks import KERAS, using
from quizprop.source.scripts.cells import SourceFile
from quizprop.source.scripts.refusals import WORK_PER_FILE, refuse_if_several, within_limits
from quizprop.source.values import Budget


def keras_model(source: SourceFile, shape: tuple[int, ...]) -> Network | None:
    """Read the one Keras model in a file, if it has any. `shape` is that of one example, or is empty."""
    interpreter = FunctionalInterpreter(
        libraries_of("keras"), Budget(WORK_PER_FILE), lambda model: builder.output_shape(model)
    )
    builder: NetworkBuilder = NetworkBuilder(source, interpreter, shape)
    with within_limits(source, interpreter), using(KERAS):
        interpreter.run_script(source.statements)
        if interpreter.refusal:
            raise source.error(*interpreter.refusal)
        models = interpreter.outermost_models()
        begun = [
            one
            for one in models
            if one.path == FUNCTIONAL or one.arguments["layers"] or interpreter.doubts.about(one)
        ] or models
        networks = [builder.build(model) for model in begun]
    if not networks:
        return None
    refuse_if_several(source, [(model.line, one.code()) for model, one in zip(begun, networks, strict=True)])
    return networks[0]
