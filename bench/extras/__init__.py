"""Reports outside the default run. Each module has `report(lab)`, which returns rows."""
