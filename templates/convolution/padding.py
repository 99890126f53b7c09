from quizprop import Draft
from quizprop.engine.convolution import conv_size, stride_for
from quizprop.locale import gettext
from quizprop.questions.ranges import pinnable, whole


@pinnable(
    size=whole(8, 4096),
    kernel=whole(3, 31, odd=True),
    dilation=whole(2, 32),
    step=whole(1, 8),
    wanted=whole(1, 4096),
)
def build(q: Draft) -> None:
    size = q.draw.integer(24, 128)
    kernel = q.draw.choice([5, 7, 9, 11, 13])
    step = q.draw.choice([2, 3])
    zeros = q.draw.integer(1, kernel - 1)
    stride = q.draw.integer(2, kernel - 1)
    q.given(size=size, kernel=kernel, dilation=q.draw.integer(2, 5), step=step)
    small = conv_size(size, kernel, stride)
    wanted = q.pinned("wanted", conv_size(size, kernel, step, zeros))
    q.given(wanted=wanted, small=small)
    q.require((wanted - 1) * step + kernel >= size - 1, "the wanted size needs no padding")
    q.require(small > 2 and stride_for(size, small, kernel) == stride, "a larger stride gives the same size")
    q.require(conv_size(size, kernel, stride - 1) != small, "a smaller stride gives the same size")

    pixels = gettext("pixels")
    same = q.integer("same", "same_padding(kernel)", unit=pixels, square=True)
    q.mistake("padding-of-both-sides", "kernel - 1")

    spread = "same_padding(kernel, dilation)"
    dilated = q.integer("dilated", spread, unit=pixels, square=True, follows="dilation * same")
    q.mistake("dilation-ignored", "same_padding(kernel)")
    q.mistake("padding-of-both-sides", "2 * same_padding(kernel, dilation)")

    padding = q.integer("padding", "padding_for(size, wanted, kernel, step)", unit=pixels, square=True)
    q.mistake("padding-of-both-sides", "transposed_size(wanted, kernel, step) - size")
    q.require(conv_size(size, kernel, step, padding) == wanted, "no padding gives the wanted size")
    q.prefer(len({0, same, dilated, padding, stride}) == 5, "an answer is 0, or two are the same")

    q.integer("stride", "stride_for(size, small, kernel)", unit=pixels, square=True)
