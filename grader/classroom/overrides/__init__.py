"""The scores and files that staff have set by hand.

file.py     reading and checking overrides.yaml
roster.py   which student an entry is for
apply.py    putting an override on a record, and taking it off
stale.py    noticing that the work or its marks have changed under an override
"""
