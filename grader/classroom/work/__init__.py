"""A student's work in the form that pages show, kept so that no page needs the submissions again.

pieces.py    the records
reading.py   from a submission to those
prose.py     a notebook's Markdown, as HTML that can do nothing
"""
