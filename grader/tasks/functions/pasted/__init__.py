"""Results that were pasted in, not computed.

Hidden cases catch these in a function. A script's variables have no cases, and an exercise may have no hidden ones.
There gdlab changes the inputs itself, and sees whether the result follows.

search        which tasks of a file to try, and what came of it
in_functions  call a function with other arguments
in_variables  run the file with other numbers in it
suspicion     what is concluded, and how sure that is
"""
