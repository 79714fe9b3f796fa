"""Search one file's right results for those that were pasted in."""

from grader.execute.attempt import Attempt
from grader.execute.code import Code
from grader.tasks.functions.cases import Cases
from grader.tasks.functions.observation import Observation, Observations
from grader.tasks.functions.pasted.in_functions import suspect_function
from grader.tasks.functions.pasted.in_variables import VariableReruns
from grader.tasks.functions.pasted.suspicion import Suspicion


class PasteSearch:
    """Tries the tasks that earn points and that no hidden case guards, and keeps the suspicions."""

    def __init__(self, cases: Cases, code: Code, reruns: VariableReruns) -> None:
        self.cases = cases
        self.code = code
        self.reruns = reruns
        self.suspicions: dict[str, Suspicion] = {}  # by task

    def try_functions(self, attempt: Attempt, observations: Observations) -> None:
        """The functions are called in `attempt`, which must still be open."""
        for name, observation in observations.items():
            if not self.cases.is_function(name):
                continue
            has_hidden_cases = bool(self.cases.calls(name).hidden)
            if self._could_be_pasted(observation) and not has_hidden_cases:
                suspicion = suspect_function(attempt, self.cases, observation)
                self._keep(observation, suspicion)

    def try_variables(self, observations: Observations) -> None:
        """Each try is a new run of the file, so no attempt may be open."""
        for name, observation in observations.items():
            if self.cases.is_function(name):
                continue
            if self._could_be_pasted(observation):
                trial = observation.trials[0]
                suspicion = self.reruns.suspect(self.code, trial)
                self._keep(observation, suspicion)

    def _could_be_pasted(self, observation: Observation) -> bool:
        if self.cases.exercise.solution is None:  # nothing could say what other inputs should give
            return False
        earns_points = observation.share > 0 and not observation.stopped
        return earns_points and observation.kind.can_be_pasted and not observation.kind.task.check

    def _keep(self, observation: Observation, suspicion: Suspicion | None) -> None:
        if suspicion is None:
            return
        suspects = set(self.suspicions)
        calls_a_suspect = self.code.reaches(observation.kind.entries, suspects)  # which would explain it
        if suspicion.is_proved or not calls_a_suspect:
            self.suspicions[observation.name] = suspicion
