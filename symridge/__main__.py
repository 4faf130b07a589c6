"""The `symridge` command, and `python -m symridge`."""

import sys

lazy from symridge.cli import main as command

INTERRUPTED = 130


def main() -> None:
    """Ctrl-C ends it quietly, even while the command is still loading."""
    try:
        command.main()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
