"""`gdlab site` and `gdlab serve`: the course as static pages, whose Python runs in the learner's browser.

parts         what a site takes from npm and pip
python_files  the zips that the browser's Python unpacks: libraries, gdlab and the exercises
pages         the HTML, from templates/. The pages' JavaScript and CSS are in app/
build         all of those, written to a folder
serve         that folder, on this machine
"""
