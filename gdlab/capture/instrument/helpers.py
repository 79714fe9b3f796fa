"""The latest call of each of the script's functions, while a loop may need what they computed."""

from types import CodeType, FrameType

HelperCall = tuple[int, FrameType]  # its site, and its frame, which keeps its locals after the call has returned


class HelperCalls:
    def __init__(self) -> None:
        self.are_wanted = False  # every function checks this first, so an unwanted call costs almost nothing
        self.latest: dict[CodeType, HelperCall] = {}

    def listed(self) -> list[tuple[CodeType, HelperCall]]:
        """The latest calls, in a list of their own, since another thread may add to them."""
        return list(self.latest.copy().items())

    def want(self, are_wanted: bool) -> None:
        self.are_wanted = are_wanted
        if not are_wanted:
            self.latest.clear()


helper_calls = HelperCalls()
