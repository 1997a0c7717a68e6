from tgu_bridge.cli import main

main(prog_name="tgu")
