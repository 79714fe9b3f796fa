"""The Python that a site's pages talk to. It runs in the learner's browser, and starts at requests.py."""
