from roomtone_cli.main import main

main()
