from quizprop import Draft
from quizprop.engine.convolution import conv_size, stride_for


def build(q: Draft) -> None:
    size, kernel = q.draw.integer(24, 128), q.draw.choice([5, 7, 9, 11, 13])
    step, zeros, stride = q.draw.choice([2, 3]), q.draw.integer(1, kernel - 1), q.draw.integer(2, kernel - 1)
    q.given(size=size, kernel=kernel, dilation=q.draw.integer(2, 5), step=step)
    q.given(wanted=conv_size(size, kernel, step, zeros), small=(small := conv_size(size, kernel, stride)))
    q.require(small > 2 and stride_for(size, small, kernel) == stride, "a larger stride gives the same size")
    q.require(conv_size(size, kernel, stride - 1) != small, "a smaller stride gives the same size")

    same = q.integer(
        "same", "same_padding(kernel)", unit="pixels", square=True, mistakes={"both-sides": "kernel - 1"}
    )
    slips = {"dilation-ignored": "same_padding(kernel)", "both-sides": "2 * same_padding(kernel, dilation)"}
    spread, follows = "same_padding(kernel, dilation)", "dilation * same"
    dilated = q.integer("dilated", spread, unit="pixels", square=True, follows=follows, mistakes=slips)
    slips = {"both-sides": "transposed_size(wanted, kernel, step) - size"}
    padding = q.integer(
        "padding", "padding_for(size, wanted, kernel, step)", unit="pixels", square=True, mistakes=slips
    )
    q.require(len({0, same, dilated, padding, stride}) == 5, "an answer is 0, or two are the same")
    q.integer("stride", "stride_for(size, small, kernel)", unit="pixels", square=True)
