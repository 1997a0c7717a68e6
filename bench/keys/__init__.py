"""The figures that have a goal. Each module has `measure(lab)`."""
