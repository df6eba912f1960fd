from plsreport.cli import main

main()
