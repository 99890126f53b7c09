from quizprop import Draft
from quizprop.engine import Dense, Dropout, Flatten, LayerNormalization, Network, Softmax
from quizprop.helpers.datasets import IMAGES
from quizprop.helpers.models import hidden_widths
from quizprop.helpers.own_model import RECURRENT_KINDS, layers_of
from quizprop.helpers.summary_table import LONGEST_SUM, blank_table
from quizprop.helpers.working import layer_label


def drawn_model(q: Draft) -> Network:
    data, (first, second) = q.draw.choice(IMAGES), hidden_widths(q, 2)
    one, other = q.form.shuffled([Dropout(q.draw.decimal(0.1, 0.5)), LayerNormalization()])
    hidden = [Dense(first, activation="relu"), one, Dense(second, activation="relu"), other]
    ending = [] if q.framework.takes_logits else [Softmax()]
    return Network(data.shape, [Flatten(), *hidden, Dense(data.classes), *ending])


def build(q: Draft) -> None:
    model = q.model or drawn_model(q)
    q.require(model.rows, "the model has no layers")
    q.given(model=model)

    lines, blanks = blank_table(q, model)
    counts = [row.params for row in model.rows if row.params]
    fixed_counts = [(layer_label(row), row.non_trainable) for row in model.rows if row.non_trainable]
    q.show(has_recurrent=bool(layers_of(model, *RECURRENT_KINDS)))
    q.show(lines=lines, blanks=blanks, counts=counts, fixed_counts=fixed_counts)

    # A blank cell holds its part's name, so the total follows through from the student's own counts.
    if 1 < len(counts) <= LONGEST_SUM:
        q.integer("total", " + ".join(str(line.params) for line in lines if line.params))
    if 0 < len(fixed_counts) <= LONGEST_SUM:
        held = [(line.params, row) for line, row in zip(lines, model.rows, strict=True) if row.non_trainable]
        # From their own count, a student may take off what is trained, or take the share that is not.
        q.integer(
            "fixed",
            " + ".join(f"({count} - {row.trainable})" for count, row in held),
            follows=" + ".join(f"{count} * {row.non_trainable} / {row.params}" for count, row in held),
        )
