from qfsdb.cli import main

main()
