"""Whether the deployed schema fits this bridge."""

import psycopg

from tgu_bridge.db.connection import Database, cause_of
from tgu_bridge.db.deadline import NoAnswer

SQL_INTERFACE = 2
"""The version of the SQL functions that this bridge calls; see ops.serves_bridge."""


async def schema_problem(database: Database) -> str | None:
    """Why this bridge cannot work with the database now, if it cannot."""
    try:
        fits = await database.value("ops.serves_bridge", SQL_INTERFACE)
    except (psycopg.errors.InvalidSchemaName, psycopg.errors.UndefinedFunction):
        return "the schema is not deployed: run `tgu db deploy`"
    except NoAnswer as error:
        return cause_of(error)
    except psycopg.OperationalError:
        return "the database is out of reach"
    except psycopg.Error as error:
        return cause_of(error)
    return None if fits else "the schema does not fit this bridge: deploy the schema and the bridge of one release"
