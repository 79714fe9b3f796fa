"""`python -m gdlab`: the same as the `gdlab` command."""

from gdlab.cli import main

if __name__ == "__main__":
    main()
