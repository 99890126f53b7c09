from quizprop import Draft


def build(q: Draft) -> None:
    height, width = q.draw.integers(28, 96, 2, step=2, distinct=True)
    kernel, filters = q.draw.choice([3, 5, 7]), q.draw.choice([16, 24, 32, 64])
    q.given(height=height, width=width, channels=q.draw.choice([1, 3]), filters=filters, kernel=kernel)
    q.given(
        stride=q.draw.choice([2, 3]), padding=q.draw.integer(1, kernel // 2), window=q.draw.choice([2, 3])
    )
    q.given(up_kernel=q.draw.choice([3, 4, 5]), up_filters=q.draw.choice([4, 8, 12]))

    def convolved(padding: str, channels: str = "filters") -> str:
        sizes = (f"conv_size({size}, kernel, stride, {padding})" for size in ("height", "width"))
        return f"({', '.join(sizes)}, {channels})"

    slips = {"no-padding": convolved("0"), "input-channels": convolved("padding", "channels")}
    q.shape("conv", convolved("padding"), mistakes=slips)
    q.shape(
        "pool",
        "(pool_size(conv[0], window, 2), pool_size(conv[1], window, 2), conv[2])",
        mistakes={
            "pooled-channels": "(pool_size(conv[0], window, 2), pool_size(conv[1], window, 2), conv[2] // 2)"
        },
    )
    q.shape(
        "up",
        "(transposed_size(pool[0], up_kernel, 2), transposed_size(pool[1], up_kernel, 2), up_filters)",
        mistakes={"just-doubled": "(2 * pool[0], 2 * pool[1], up_filters)"},
    )
