from tgu_bridge.cli import main

# The process that plans the fleet imports this module too.
if __name__ == "__main__":
    main(prog_name="tgu")
