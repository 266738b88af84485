import sys

from tooljudge.parts import check_parts

try:
    check_parts()
except ImportError as error:
    print(f"Error: {error}", file=sys.stderr)
    sys.exit(2)

from tooljudge.cli import main

main()
