"""quizprop summary"""

from pathlib import Path

import click


@click.command("summary")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def command(file: Path, as_json: bool) -> None:
    """Show the shapes and counts of a Keras model.

    FILE is a .py or .ipynb file that builds a Sequential model. It is read, never run.
    """
    import json

    from quizprop.answers.keras.model_source import read_model

    network = read_model(file)
    if not as_json:
        click.echo(network.summary())
        return
    layers = [
        {
            "name": row.name,
            "type": row.kind,
            "output_shape": [None, *row.output_shape],
            "total": row.params,
            "trainable": row.trainable,
            "non_trainable": row.non_trainable,
        }
        for row in network.rows
    ]
    counts = {"total": network.total, "trainable": network.trainable, "non_trainable": network.non_trainable}
    click.echo(
        json.dumps({**counts, "input_shape": [None, *network.input_shape], "layers": layers}, indent=2)
    )
