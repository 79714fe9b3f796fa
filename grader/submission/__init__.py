"""What a learner hands in: the answer, and the files that go with it."""
