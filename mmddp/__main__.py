from mmddp.cli import main

main()
