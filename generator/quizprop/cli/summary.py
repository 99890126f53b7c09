"""quizprop summary"""

from pathlib import Path

import click

from quizprop.cli.options import input_option


@click.command("summary")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@input_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
def command(file: Path, input: str | None, as_json: bool) -> None:
    """Show the shapes and counts of a Keras or PyTorch model.

    FILE is a .py or .ipynb file that builds the model. It is read, never run.
    """
    import json

    from quizprop.answers.keras.model_source import read_model

    network = read_model(file, input, as_written=True)
    has_shapes = any(row.has_shapes for row in network.rows)
    why = network.no_chain or "give one example's shape to see them, as in --input 3x32x32"
    note = "" if has_shapes else f"Shapes are left out: {why}."
    if not as_json:
        click.echo("\n".join(filter(None, [network.summary(), note])))
        return
    layers = [
        {
            "name": row.name,
            "type": row.type_name,
            "output_shape": [None, *row.output_shape] if row.has_shapes else None,
            "total": row.params,
            "trainable": row.trainable,
            "non_trainable": row.non_trainable,
        }
        for row in network.rows
    ]
    found = {
        "total": network.total,
        "trainable": network.trainable,
        "non_trainable": network.non_trainable,
        "input_shape": [None, *network.input_shape] if network.input_shape else None,
        "layers": layers,
        "framework": network.framework.id,
    }
    click.echo(json.dumps(found | ({"note": note} if note else {}), indent=2))
