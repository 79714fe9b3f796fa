"""check() in a notebook follows the same magics and paths as the check of its file."""

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook


def test_functions_from_other_files_are_found(tmp_path, functions):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "mine.py").write_text("def predict(X, theta):\n    return X @ theta\n")
    (tmp_path / "part.py").write_text("def add_bias(X):\n    import numpy\n    return numpy.insert(X, 0, 1, axis=1)\n")
    cells = [
        "%run part.py",
        "import sys\nsys.path.append('lib')\nfrom mine import predict",
        "%%writefile scores.py\ndef r2_score(y, p):\n    return 1 - ((y - p) ** 2).mean() / y.var()",
        "from scores import r2_score",
        functions(predict="", add_bias="", r2_score=""),
        "from grader.student import check\nprint(check('multivariate').result.score)",
    ]
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells])
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    assert float(notebook.cells[-1].outputs[0].text) == 24
