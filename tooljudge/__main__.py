from tooljudge.cli import main

main()
