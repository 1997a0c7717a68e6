"""Reads what comes from outside: JSON, times, passes, shapes and Kafka messages."""
