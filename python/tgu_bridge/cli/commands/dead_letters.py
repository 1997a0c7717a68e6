"""`tgu dead-letters`: Kafka messages that could not be applied."""

import sys
from typing import BinaryIO

import click

from tgu_bridge.cli.terminal import clock, literal, plain_table, print_line
from tgu_bridge.db.session import Session, in_session
from tgu_bridge.errors import UserError
from tgu_bridge.pod.batches import apply_messages
from tgu_bridge.pod.topics import INBOUND, MAX_MESSAGE_BYTES, WAITING, Inbound
from tgu_bridge.settings import KafkaSettings, load
from tgu_bridge.wire.text import printable

ID = click.IntRange(1, 2**63 - 1)
SHOWN_BYTES = 4000


class TopicSettings(KafkaSettings):
    """A replay needs the topics' names, and no broker."""

    kafka_bootstrap_servers: str = ""


@click.group("dead-letters")
def command() -> None:
    """Kafka messages that could not be applied, in the database at TGU_DATABASE_URL."""


@command.command("list")
@click.option("--topic", help="Only those of this topic.")
@click.option("--all", "resolved_too", is_flag=True, help="Also those that were replayed or dismissed.")
@click.option("--limit", type=click.IntRange(1, 100_000), default=50, show_default=True, help="The most to print.")
def list_letters(topic: str | None, resolved_too: bool, limit: int) -> None:
    """List the open dead letters, newest first."""
    letters = in_session(lambda session: session.call("ops.dead_letters", topic, resolved_too, limit + 1))
    rows = []
    for letter in letters[:limit]:
        cause = f"{letter.resolution + '; ' if letter.resolution else ''}{letter.error_class}: {letter.cause}"
        rows.append((str(letter.dead_letter_id), clock(letter.received_at), letter.topic, cause))
    click.echo(plain_table(["Id", "Received (UTC)", "Topic", "Cause"], rows, numeric=["Id"]) or "No dead letters.")
    if len(letters) > limit:
        print_line("There are older ones: raise --limit.")


@command.command()
@click.argument("letter_id", metavar="ID", type=ID)
@click.option("--raw", is_flag=True, help="Write only the value, byte for byte, to a file or a pipe.")
def show(letter_id: int, raw: bool) -> None:
    """Show one dead letter."""
    if raw and sys.stdout.isatty():
        raise UserError("--raw does not write to a terminal: redirect it to a file")
    [letter] = in_session(lambda session: session.call("ops.dead_letter", letter_id))
    if raw:
        click.echo(letter.value or b"", nl=False)
        return
    fields = {
        "From": f"{letter.topic}, partition {letter.kafka_partition}, offset {letter.kafka_offset}",
        "Received": f"{clock(letter.received_at)} UTC",
        "Cause": f"{letter.error_class}: {letter.cause}",
        "State": letter.resolution or "open",
        "Key": _as_text(letter.key),
        "Value": _as_text(letter.value),
    }
    for name, text in fields.items():
        print_line((f"{name:<10}", "bold"), literal(text))


@command.command()
@click.argument("letter_ids", metavar="[ID]...", type=ID, nargs=-1)
@click.option("--topic", help="Instead of ids: every open letter of this topic.")
@click.option("--file", type=click.File("rb"), help="Apply this mended value in place of the one letter's own.")
@click.option("--note", help="Why. It is recorded, and --file needs one.")
def replay(letter_ids: tuple[int, ...], topic: str | None, file: BinaryIO | None, note: str | None) -> None:
    """Apply dead letters as a pod would, oldest first. One that still fails stays open. Connect as tgu_operator."""
    if bool(letter_ids) == bool(topic):
        raise click.UsageError("give either ids or --topic")
    if file and not (len(letter_ids) == 1 and note):
        raise click.UsageError("--file needs exactly one id, and a --note")
    mended = file.read(MAX_MESSAGE_BYTES + 1) if file else None
    settings = load(TopicSettings)

    async def replay_all(session: Session) -> int:
        chosen = set(letter_ids) or {row[0] for row in await session.call("ops.dead_letters", topic, False, None)}
        if not chosen:
            raise UserError(f"{topic!r} has no open dead letter")
        failures = 0
        for letter_id in sorted(chosen):
            try:
                click.echo(f"{letter_id}: {await _replay(session, settings, letter_id, mended, note)}")
            except UserError as error:
                click.echo(f"{letter_id}: still open: {printable(str(error))}", err=True)
                failures += 1
        return failures

    sys.exit(1 if in_session(replay_all) else 0)


async def _replay(
    session: Session, settings: KafkaSettings, letter_id: int, mended: bytes | None, note: str | None
) -> str:
    """One transaction, so a letter is resolved and recorded exactly when its message takes effect."""
    async with session.connection():
        [letter] = await session.call("ops.take_for_replay", letter_id, mended, note)
        value = letter.value if mended is None else mended
        [verdict] = await apply_messages(session, _reader(letter.topic, settings), [value], settings.wire_timezone)
        if verdict.outcome == WAITING:
            raise UserError("another transaction has locked what it changes")
        if verdict.cause or verdict.error_class:
            raise UserError(f"{verdict.outcome}: {verdict.cause}")
        return verdict.outcome


def _reader(topic: str, settings: KafkaSettings) -> Inbound:
    for inbound in INBOUND:
        if inbound.topic(settings) == topic:
            return inbound
    raise UserError(f"no TGU_KAFKA_*_TOPIC names {topic}: set them as the pods have them")


def _as_text(data: bytes | None) -> str:
    if data is None:
        return "(none)"
    rest = f" ... and {len(data) - SHOWN_BYTES:,} more bytes: use --raw" if len(data) > SHOWN_BYTES else ""
    return data[:SHOWN_BYTES].decode(errors="backslashreplace") + rest
