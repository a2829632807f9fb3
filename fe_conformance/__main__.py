from fe_conformance.cli import main

main()
