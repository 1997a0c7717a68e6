"""The outside world on loopback, for demos and tests. The bridge never imports it."""
