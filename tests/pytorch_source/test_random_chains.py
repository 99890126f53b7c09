"""Random chains of windows: PyTorch and the reader agree on every shape, and on which inputs do not fit."""

import random

import pytest

from quizprop.answers.keras.model_source import read_model_text
from quizprop.errors import QuizpropError
from tests.pytorch_source.oracle import counts, in_pytorch, run_on


def random_chain(draw):
    rank, channels, layers = draw.choice([1, 2, 2, 3]), 2, []

    def sizes(*options):
        return draw.choice([draw.choice(options), tuple(draw.choices(options, k=rank))])

    for _ in range(draw.randint(1, 4)):
        filters, stride, is_up = draw.choice([2, 4, 6]), sizes(1, 2, 3), draw.choice([True, False])
        window = f"{channels}, {filters}, {sizes(1, 2, 3, 4)}"
        options = f"groups={draw.choice([1, 1, 2])}, bias={is_up}, dilation={sizes(1, 1, 2)}"
        pool = f"{sizes(2, 3)}, {draw.choice([None, stride])}, {sizes(0, 1)}, ceil_mode={is_up}"
        layer = draw.choice(
            [
                f"Conv{rank}d({window}, {stride}, {sizes(0, 1, 2)}, {options})",
                f"Conv{rank}d({window}, padding={draw.choice(['same', 'valid'])!r}, {options})",
                f"ConvTranspose{rank}d({window}, 2, {sizes(0, 1)}, {sizes(0, 1)}, {options})",
                f"MaxPool{rank}d({pool})",
                f"AvgPool{min(rank, 2)}d({pool})" if rank < 3 else "Tanh()",
                f"AdaptiveMaxPool{rank}d({sizes(1, 2)})",
                f"ZeroPad{rank}d({tuple(draw.choices([0, 1, 2], k=2 * rank))})",
                f"BatchNorm{rank}d({channels}, affine={is_up})",
                f"Upsample(scale_factor={sizes(1, 2)})",
            ]
        )
        channels = filters if layer.startswith("Conv") else channels
        layers.append(f"nn.{layer}")
    source = f"model = nn.Sequential({', '.join(layers)}, nn.Flatten(), nn.LazyLinear(2))"
    return source, (2, *(draw.randint(2, 9) for _ in range(rank)))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("batch", range(4))
def test_shapes_and_counts(batch):
    draw, chains = random.Random(batch), 0
    for _ in range(100):
        source, shape = random_chain(draw)
        try:
            _, seen = run_on(model := in_pytorch(source), shape)
        except RuntimeError:
            with pytest.raises(QuizpropError):
                read_model_text(source, input=shape)
            continue
        table, network = (read_model_text(source, input=shape, as_written=one) for one in (True, False))
        assert [(row.name, row.output_shape) for row in table.rows] == seen, source
        reprinted = in_pytorch(network.code())
        assert (table.total, table.trainable) == counts(model) == counts(reprinted), source
        assert read_model_text(network.code()).rows == network.rows, source
        if network.is_chain:
            chains += 1
            assert [shape for _, shape in run_on(reprinted, shape)[1]] == [shape for _, shape in seen], source
    assert chains > 20
