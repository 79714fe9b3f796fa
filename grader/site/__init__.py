"""`gdlab site` and `gdlab serve`: the course as static pages, whose Python runs in the learner's browser.

parts         what a site takes from npm and pip
python_files  the zips that the browser's Python unpacks: libraries, gdlab and the exercises
third_party   the editor and the typesetter as a page loads them, and every part's licence
exercise_page what an exercise's page shows
pages         the HTML, from templates/. The pages' JavaScript and CSS are in app/
offline       the service worker, and the site's version
build         all of those, written to a folder
serve         that folder, on this machine
"""
