"""Asks Kafka how far a consumer group is behind, on a client of its own, so that a stuck consumer is measured too."""

from typing import NamedTuple

from confluent_kafka import Consumer, KafkaError, KafkaException, TopicPartition

from tgu_bridge.errors import UserError
from tgu_bridge.services.kafka import consumer_properties
from tgu_bridge.settings import KafkaSettings

TIMEOUT_SECONDS = 3
FROM_THE_START = {"earliest", "smallest", "beginning"}


class Position(NamedTuple):
    """`committed` is negative if the group has committed nothing. `first` and `end` bound what Kafka still has."""

    partition: int
    committed: int
    first: int
    end: int
    lag: int


class LastError:
    """A client's latest error, as its `error_cb`."""

    def __init__(self) -> None:
        self.text: str | None = None

    def __call__(self, error: KafkaError) -> None:
        # That one follows each more telling error.
        if error.code() != KafkaError._ALL_BROKERS_DOWN:
            self.text = error.str()


class LagMeter:
    """It never joins the group, and commits nothing."""

    def __init__(self, settings: KafkaSettings, topic: str, group: str) -> None:
        self.topic = topic
        self.last_error = LastError()
        properties = consumer_properties(settings, group)
        self.from_the_start = properties["auto.offset.reset"] in FROM_THE_START
        self.client = Consumer(properties | {"enable.auto.commit": False, "error_cb": self.last_error, "log_level": 0})

    def measure(self) -> list[Position]:
        """Raises UserError with the cause if Kafka does not say."""
        try:
            found = self.client.list_topics(self.topic, TIMEOUT_SECONDS).topics[self.topic]
            if found.error:
                raise UserError(found.error.str())
            partitions = [TopicPartition(self.topic, number) for number in sorted(found.partitions)]
            positions = [self.position(partition) for partition in self.client.committed(partitions, TIMEOUT_SECONDS)]
        except KafkaException as error:
            self.client.poll(0)  # serves error_cb
            raise UserError(self.last_error.text or error.args[0].str()) from None
        self.client.poll(0)
        self.last_error.text = None
        return positions

    def position(self, partition: TopicPartition) -> Position:
        if partition.error:
            raise KafkaException(partition.error)
        first, end = self.client.get_watermark_offsets(partition, TIMEOUT_SECONDS)
        in_range = first <= partition.offset <= end
        next_offset = partition.offset if in_range else first if self.from_the_start else end
        return Position(partition.partition, partition.offset, first, end, end - next_offset)

    def close(self) -> None:
        self.client.close()
