from quizprop import Draft
from quizprop.engine.attention import position_angle
from quizprop.locale import gettext
from quizprop.questions.ranges import pinnable, whole


@pinnable(width=whole(8, 4096), position=whole(1, 10_000), index=whole(0, 4094))
def build(q: Draft) -> None:
    width, position = q.draw.choice([16, 20, 32, 40, 64, 128]), q.draw.integer(3, 60)
    pair, odd = divmod(q.pinned("index", 2 * q.draw.integer(max(2, width // 16), width // 4)), 2)
    q.require(width % 2 == 0 and not odd, "entries come in pairs, so the width and the index must be even")
    q.require(2 * pair < width, "the index must be below the width")
    q.prefer(0.2 < position_angle(position, pair, width) < 10, "the angle should be of a handy size")
    q.given(width=width, position=position, index=2 * pair)
    q.show(pair=pair)

    q.number("angle", "position_angle(position, index / 2, width)", decimals=3, unit=gettext("rad"))
    q.mistake("index-as-pair", "position_angle(position, index, width)")

    names = [gettext("entry {number}", number=number) for number in (2 * pair, 2 * pair + 1)]
    q.array("entries", "[sin(angle), cos(angle)]", decimals=3, names=names)
    q.mistake("degrees-for-radians", "[sin(angle * pi / 180), cos(angle * pi / 180)]")
    q.mistake("sine-cosine-swapped", "[cos(angle), sin(angle)]")

    q.number("period", "2 * pi * position / angle", digits=3, unit=gettext("positions"))
    q.mistake("half-turn", "pi * position / angle")
    q.mistake("no-turn", "position / angle")

    q.number("size", "norm(positional_encoding(position, width))", decimals=2)
    q.mistake("no-root", "width / 2")
    q.mistake("each-entry-one", "sqrt(width)")
