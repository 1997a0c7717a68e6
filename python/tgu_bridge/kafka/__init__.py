"""Kafka: the consumers, and the relay of the outbox."""
