from bundong.cli import main

main()
