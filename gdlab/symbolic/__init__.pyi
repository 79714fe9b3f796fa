from .compare import FormulaVerdict as FormulaVerdict
from .compare import check_formula as check_formula
from .derivation import Derivation as Derivation
from .derivation import derive as derive
from .reading.vocabulary import UnreadableFormula as UnreadableFormula
from .recognise import RecognisedFormula as RecognisedFormula
from .recognise import read_polynomials as read_polynomials
from .shapes import SHAPES as SHAPES
