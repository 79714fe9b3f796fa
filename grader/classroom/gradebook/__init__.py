"""Put marks into the instructor's own Canvas gradebook or Moodle worksheet.

sheet.py      reading it, and finding the column to fill
names.py      how Canvas and Moodle change a name in their downloads
matching.py   which rows are a student's
enrolment.py  what it adds: real names, who handed in nothing, and who is late
filling.py    which mark each row gets
upload.py     the files that go back, and how to upload them
"""
