"""What staff have decided: marks, comments, lateness and which file to grade.

file.py     reading and checking overrides.yaml and review/
roster.py   which student an entry is for
apply.py    putting the decisions on a record, and taking them off
lateness.py what the late policy takes
stale.py    noticing that the work or its marks have changed under an override
"""
