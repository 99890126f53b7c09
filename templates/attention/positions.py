from quizprop import Draft
from quizprop.engine.attention import position_angle


def build(q: Draft) -> None:
    width, position = q.draw.choice([16, 20, 32, 40, 64, 128]), q.draw.integer(3, 60)
    pair = q.draw.integer(max(2, width // 16), width // 4)
    q.require(0.2 < position_angle(position, pair, width) < 10, "the angle should be of a handy size")
    q.given(width=width, position=position, index=2 * pair)
    q.show(pair=pair)

    slips = {"index-as-pair": "position_angle(position, index, width)"}
    q.number("angle", "position_angle(position, index / 2, width)", decimals=3, unit="rad", mistakes=slips)
    slips = {
        "degrees": "[sin(angle * pi / 180), cos(angle * pi / 180)]",
        "swapped": "[cos(angle), sin(angle)]",
    }
    names = [f"entry {2 * pair}", f"entry {2 * pair + 1}"]
    q.array("entries", "[sin(angle), cos(angle)]", decimals=3, names=names, mistakes=slips)
    slips = {"half-turn": "pi * position / angle", "no-turn": "position / angle"}
    q.number("period", "2 * pi * position / angle", digits=3, unit="positions", mistakes=slips)
    slips = {"no-root": "width / 2", "each-entry-one": "sqrt(width)"}
    q.number("size", "norm(positional_encoding(position, width))", decimals=2, mistakes=slips)
