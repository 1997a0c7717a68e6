"""Passes and imaging opportunities from orbital elements: the library behind `tgu-orbits`."""
