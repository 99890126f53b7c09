from quizprop import Draft


def build(q: Draft) -> None:
    counts = [*q.draw.integers(500, 3_000, 2, step=100), q.draw.integer(200, 1_500, step=100)]
    # With these shares the libraries' floating-point splits agree with exact arithmetic.
    split, test_size = q.draw.sample([0.1, 0.15, 0.2, 0.25, 0.4], 2)
    q.given(counts=counts, rows=sum(counts), features=q.draw.integer(8, 60), split=split, test_size=test_size)

    slips = {"split-reversed": "training_rows(rows, split)"}
    q.integer("held", "validation_rows(rows, split)", mistakes=slips)
    slips = {"shuffled-first": "round(counts * split)"}
    slips["first-rows"] = "clip(held - (cumsum(counts) - counts), 0, counts)"
    last_rows = "clip(cumsum(counts) - (rows - held), 0, counts)"
    q.array("by_class", last_rows, whole=True, names=["class 0", "class 1", "class 2"], mistakes=slips)
    q.let("test", "held_out_rows(rows, test_size)")
    slips = {"paired-order": "(rows - test,)", "split-reversed": "(rows - test, features)"}
    q.shape("second", "(test, features)", mistakes=slips)
    slips = {"paired-order": "(test, features)", "split-reversed": "(test,)"}
    q.shape("third", "(rows - second[0],)", mistakes=slips)
