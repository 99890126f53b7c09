def gradebook() -> None:
    raise NotImplementedError
