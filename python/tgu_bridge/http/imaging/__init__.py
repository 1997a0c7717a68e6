"""The /v1 routes. They give JSON its shape; every rule about the values is in SQL."""
