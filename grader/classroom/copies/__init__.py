"""Find answers whose code is far more alike than the rest of the class's. It changes no mark.

fingerprints.py   one file's code, less its names, comments and layout
pairs.py          which files share the fingerprints that are rare in the class

Libraries for this, such as copydetect, compare every pair of files, so their time grows with the square of the class.
"""
