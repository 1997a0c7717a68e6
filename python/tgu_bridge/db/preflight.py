"""What the server must be before sqitch starts. Otherwise a script fails halfway, with an error far from its cause."""

from tgu_bridge.db.connection import Row
from tgu_bridge.db.session import connect
from tgu_bridge.errors import UserError

SERVER = """
    select current_setting('server_version_num')::integer / 10000 as major_version,
      current_setting('server_encoding') as encoding,
      current_setting('standard_conforming_strings')::boolean as standard_strings,
      exists (select from pg_namespace where nspname = 'pgmq') as has_pgmq,
      exists (select from pg_proc p join pg_namespace n on n.oid = p.pronamespace
              where n.nspname = 'pgmq' and p.proname = 'set_vt' and p.proargtypes[1] = 'bigint[]'::regtype)
        as pgmq_takes_batches,
      (select default_version from pg_available_extensions
       where name = 'pgmq' and regexp_match(default_version, '([0-9]+)[.]([0-9]+)')::integer[] < '{1,8}')
        as old_extension"""


def refuse_if_unfit(server: Row) -> None:
    if server.major_version < 15:
        raise UserError(f"the server is PostgreSQL {server.major_version}, and tgu needs 15 or later")
    if server.encoding != "UTF8":
        raise UserError(f"the database's encoding is {server.encoding}: create it with `encoding 'UTF8'`")
    if server.has_pgmq and not server.pgmq_takes_batches:
        raise UserError("the database's pgmq is older than 1.8: upgrade it, as with `alter extension pgmq update`")
    if not server.has_pgmq and server.old_extension:
        raise UserError(
            f"the server offers pgmq {server.old_extension}, and tgu needs 1.8 or later: "
            "upgrade that package, or remove it so that tgu installs its own pgmq"
        )


async def check_server(database_url: str, deploying: bool) -> dict[str, str]:
    """Returns the settings that sqitch's sessions must override."""
    async with await connect(database_url) as connection:
        [server] = await (await connection.execute(SERVER)).fetchall()
    if deploying:
        refuse_if_unfit(server)
    # Only where needed, because a pooler refuses start-up options.
    return {} if server.standard_strings else {"standard_conforming_strings": "on"}
