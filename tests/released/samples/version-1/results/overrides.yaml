version: 1
students:
  4103:
    tasks: {gradient: 1}
    reason: Right idea; agreed in office hours.
  4105:
    score: 4
    reason: Marked on paper.
  4106:
    file: b.py
    reason: Says this is the later one.
