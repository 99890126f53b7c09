from quizprop import Draft

STEPS = ["first", "second", "third"]


def build(q: Draft) -> None:
    level, spread = q.draw.integer(3, 9), q.draw.integer(4, 9)
    batches = [[level + q.draw.decimal(-1, 1), spread + q.draw.decimal(-1.5, 1.5)] for _ in STEPS]
    q.given(momentum=q.draw.choice([0.7, 0.75, 0.8, 0.85, 0.9, 0.95]), start=[0, 1], batches=batches)
    q.given(updates=q.draw.integer(6, 15))

    for index, (old, name) in enumerate(zip(["start", *STEPS], STEPS, strict=False)):
        slips = {"momentum-on-new": f"moving_average(batches[{index}], {old}, momentum)"}
        if index:
            slips["restarted"] = f"moving_average(start, batches[{index}], momentum)"
        else:
            slips["variance-from-zero"] = "moving_average(0, batches[0], momentum)"
        update = f"moving_average({old}, batches[{index}], momentum)"
        q.array(name, update, decimals=3, names=["moving mean", "moving variance"], mistakes=slips)
    slips = {"batches-share": "100 * (1 - momentum^updates)"}
    q.number("left", "100 * momentum^updates", unit="%", mistakes=slips)
