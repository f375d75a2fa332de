"""`python -m oddsmith` is the `oddsmith` command."""

from ._cli import main

if __name__ == "__main__":
    main()
