from quizprop import Draft
from quizprop.engine import Dense
from quizprop.helpers.datasets import VECTORS
from quizprop.helpers.models import WIDTHS, classifier, hidden_widths
from quizprop.helpers.summary_table import LONGEST_SUM
from quizprop.helpers.working import bias_count, count_sum, explain_count

BYTES = {"int8": 1, "float16": 2, "float64": 8}


def build(q: Draft) -> None:
    change = "dtype" if q.model else q.form.choice(["width", "dtype"])
    data, widths = q.draw.choice(VECTORS), hidden_widths(q, 2)
    model = q.model or classifier(data, [Dense(units, activation="relu") for units in widths])
    unit, size, power = ("MB", "megabytes", 2) if model.total > 2**20 else ("KB", "kilobytes", 1)
    weighted = [(layer, row) for layer, row in zip(model.layers, model.rows, strict=True) if row.params]
    q.given(model=model, change=change, unit=unit)
    q.show(layers=[(row.kind, explain_count(layer, row)) for layer, row in weighted])
    q.show(divisor="1024^2" if power == 2 else "1024", counted=(counted := len(weighted) <= LONGEST_SUM))

    # The total is printed only where summary-table, on the same worksheet, does not ask for it.
    if counted:
        weights = model.total - sum(map(bias_count, model.rows))
        q.integer("params", model.total, mistakes={"forgot-bias": weights})
    else:
        q.given(params=model.total)
    slips = {"one-byte": f"{size}(params, 1)", "bits": f"{size}(params, 32)"}
    slips["thousand"] = f"memory_bytes(params) / 1000^{power}"
    q.number("size", f"{size}(params)", digits=4, unit=unit, mistakes=slips)
    if len(weighted) > 1:
        _, row = weighted[0]
        q.integer("first", row.params, mistakes={"forgot-bias": row.params - bias_count(row)})
        q.number("share", "percent(first, params)", unit="%")

    if change == "dtype":
        q.given(dtype=(dtype := q.draw.choice(BYTES)), bytes_each=BYTES[dtype])
        q.number("changed", "size * bytes_each / 4", digits=4, unit=unit, mistakes={"same-size": "size"})
        return
    q.given(units=(units := q.draw.choice([width for width in WIDTHS if width != widths[0]])))
    new = classifier(data, [Dense(units), Dense(widths[1])])
    q.show(sums=[f"({total})" for total in map(count_sum, new.layers, new.rows)], new_params=new.total)
    slips = {"next-layer": f"{size}(params - first + {new.rows[0].params})"}
    adjusted = f"{size}(params - first + {new.total - model.total + model.rows[0].params})"
    q.number("changed", f"{size}({new.total})", digits=4, unit=unit, follows=adjusted, mistakes=slips)
