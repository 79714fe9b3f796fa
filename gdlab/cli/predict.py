"""`gdlab predict`: use a fitted model on new rows."""

from pathlib import Path

import click

from gdlab.cli.output import say, say_json
from gdlab.cli.run import FILE_TO_WRITE
from gdlab.errors import InputError


@click.command(short_help="Use a run's model on the rows of a file.")
@click.argument("trace_path", metavar="TRACE", type=click.Path(path_type=Path))
@click.argument("file", type=click.Path(path_type=Path))
@click.option("-o", "--output", type=FILE_TO_WRITE, metavar="CSV", help="Write the rows with their predictions.")
@click.option("--json", "as_json", is_flag=True, help="Print the predictions as JSON.")
def predict(trace_path: Path, file: Path, output: Path | None, as_json: bool) -> None:
    """Predict for each row of FILE, a table with the columns that the run was fitted on, as they were in its file.

    Other columns are ignored. A row with a gap gets no prediction. A logistic model gives probabilities.
    """
    from gdlab.trace import load
    from gdlab.trace.predictions import predictions_for, write_csv

    if output and output.exists():
        raise InputError(f"{output} exists.", "Choose another name for the predictions, or delete that file first.")
    predictions = predictions_for(load(trace_path), file)
    if output:
        write_csv(predictions, output)
    if as_json:
        say_json(predictions.record())
        return
    for note in predictions.notes:
        say(note, err=True)
    say(f"Wrote {output}." if output else predictions.table())
