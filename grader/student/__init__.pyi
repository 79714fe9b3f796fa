from .kernel import check as check
from .kernel import hint as hint
