"""What a learner hands in: the answer, and the files that go with it.

items.py        folders and zips, as one kind of tree
mentions.py     the files and modules that code could mean
beside.py       which of the learner's other files go with the answer
workspace.py    the folder that the code runs in
paths.py        paths as learners write them
"""
