from quizprop.cli import main

main()
