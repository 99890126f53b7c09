from .._datasets import Dataset


def with_channels(data: Dataset) -> tuple[int, ...]:
    """An image's shape as a convolution needs it: a greyscale image has one channel."""
    return (*data.shape, 1)[:3]
