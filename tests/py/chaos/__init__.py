"""The chaos run and its parts. docs/guarantees.md says what it shows."""
