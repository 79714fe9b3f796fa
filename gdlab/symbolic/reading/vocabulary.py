"""The names that a formula may use, and the error for a formula that goes beyond what gdlab can read."""

from gdlab.errors import InputError

SYNONYMS = {
    "X": "X x X_b",
    "y": "y Y y_true y_actual actual",
    "theta": "theta θ Theta Θ w W weights beta β",
    "n": "n m N M n_samples",
    "d": "d p D n_features",
    "prediction": "prediction predictions predicted pred y_pred y_predicted y_hat yhat Y_hat Y_pred ŷ Ŷ h prob probs",
    "error": "error errors err e",
    "score": "score scores z logits",
    "l2": "l2 λ lam lambda_ lambd lamda lmbda",
    "mask": "mask",  # 0 for the bias, and 1 for every other parameter
    "theta_tilde": "theta_tilde theta_reg",  # theta, with 0 in place of the bias
}


def _names_by_spelling() -> dict[str, str]:
    names = {}
    for name, spellings in SYNONYMS.items():
        for spelling in spellings.split():
            names[spelling] = name
    return names


NAMES = _names_by_spelling()
SINGLE_NUMBERS = ("n", "d", "l2")
INDEX_LETTERS = ("i", "j", "k", "l")

HOW_TO_WRITE = "Write one expression in X, y, theta and n, with + - * / ** @ .T, np.dot, np.sum and np.mean."


class UnreadableFormula(InputError):
    """gdlab cannot judge this formula, which may well be right. Any other InputError means that it is wrong."""

    def __init__(self, cause: str, remedy: str = HOW_TO_WRITE) -> None:
        super().__init__(cause, remedy)
