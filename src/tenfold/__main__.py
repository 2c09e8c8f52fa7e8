"""`python -m tenfold` is the `tenfold` command."""

from tenfold.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
