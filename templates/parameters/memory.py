from quizprop import Draft
from quizprop.engine import Network
from quizprop.helpers.datasets import VECTORS, Dataset
from quizprop.helpers.models import WIDTHS, hidden_widths, relu_classifier, weighted_layers
from quizprop.helpers.summary_table import LONGEST_SUM
from quizprop.helpers.working import bias_count, count_sum, explain_count
from quizprop.questions.ranges import pinnable, whole

BYTES = {"int8": 1, "float16": 2, "float64": 8}
SIZE_IN = {"KB": "kilobytes", "MB": "megabytes"}  # the engine's function for each unit


@pinnable(units=whole(1, 100_000))
def build(q: Draft) -> None:
    # With `quiz --model`, q.model is the student's own network. Only its number type can be changed.
    change = "dtype" if q.model else q.form.choice(["width", "dtype"])
    data = q.draw.choice(VECTORS)
    widths = hidden_widths(q, 2)
    model = q.model or relu_classifier(data, widths)
    unit = "MB" if model.total > 1024**2 else "KB"
    q.given(model=model, change=change, unit=unit)

    ask_params(q, model)
    ask_size(q, unit)
    if len(weighted_layers(model)) > 1:
        ask_first_layer(q, model)
    if change == "dtype":
        ask_other_dtype(q, unit)
    else:
        ask_other_width(q, data, widths, unit)


def ask_params(q: Draft, model: Network) -> None:
    """Ask for the total, or print it if there are too many layers to add up."""
    layers = [(row.type_name, explain_count(layer, row)) for layer, row in weighted_layers(model)]
    # parameters/summary-table has the same limit, so a worksheet with both never prints what it asks.
    counted = len(layers) <= LONGEST_SUM
    q.show(layers=layers, counted=counted)
    if counted:
        q.integer("params", model.total)
        q.mistake("forgot-bias", model.total - sum(bias_count(row) for row in model.rows))
    else:
        q.given(params=model.total)


def ask_size(q: Draft, unit: str) -> None:
    q.show(divisor="1024^2" if unit == "MB" else "1024")
    q.number("size", f"{SIZE_IN[unit]}(params)", digits=4, unit=unit)
    q.mistake("one-byte", f"{SIZE_IN[unit]}(params, 1)")
    q.mistake("bits-for-bytes", f"{SIZE_IN[unit]}(params, 32)")
    q.mistake("decimal-megabytes", f"memory_bytes(params) / 1000^{2 if unit == 'MB' else 1}")


def ask_first_layer(q: Draft, model: Network) -> None:
    first = next(row for row in model.rows if row.params)
    q.integer("first", first.params)
    q.mistake("forgot-bias", first.params - bias_count(first))

    q.number("share", "percent(first, params)", unit="%")


def ask_other_dtype(q: Draft, unit: str) -> None:
    dtype = q.draw.choice(BYTES)
    q.given(dtype=dtype, bytes_each=BYTES[dtype])

    q.number("changed", "size * bytes_each / 4", digits=4, unit=unit)
    q.mistake("number-type-ignored", "size")


def ask_other_width(q: Draft, data: Dataset, widths: list[int], unit: str) -> None:
    units = q.draw.choice([width for width in WIDTHS if width != widths[0]])
    old = relu_classifier(data, widths)
    new = relu_classifier(data, [units, widths[1]])
    q.given(units=units)
    q.show(sums=[f"({count_sum(layer, row)})" for layer, row in weighted_layers(new)], new_params=new.total)

    # A student may count the new model afresh, or adjust their own total. `follows` credits the second way.
    later_layers = old.total - old.rows[0].params
    adjusted = f"{SIZE_IN[unit]}(params - first + {new.total - later_layers})"
    q.number("changed", f"{SIZE_IN[unit]}({new.total})", digits=4, unit=unit, follows=adjusted)
    q.mistake("incoming-only", f"{SIZE_IN[unit]}(params - first + {new.rows[0].params})")
