"""`gdlab review`: mark a graded class by hand, in a browser. Start with server.py.

server.py          the pages and the requests, and whom they are answered for
marks.py           the class in memory, under the decisions as they now stand in the files
forms.py           between a form's texts and a decision
saving.py          writing a decision into review/
update.py          bringing every output up to date. It has a process of its own, so that no save waits for it
known_mistake.py   saving a group into the exercise's mistakes.yaml
arithmetic.py      whether a student's function is safe to put there
"""
