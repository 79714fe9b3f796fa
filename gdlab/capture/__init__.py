"""A learner's own loop, unedited, becomes a Trace.

One half runs beside the script. It imports nothing else of gdlab's and hands plain data to a sink:

    runner -> instrument (syntax) -> hooks -> find (values, columns, layouts, evidence) -> roles -> watch

The other half turns that data into traces, and trusts none of it unchecked:

    build (audit) -> report        script, notebook and recorder are the ways in
"""
