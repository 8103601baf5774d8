"""`sql`: a query of the user's own, as a table."""

from qfsdb.report.table import Table
from qfsdb.store.connection import connect
from qfsdb.store.query import Parameters, user_query


def query(sql: str, parameters: Parameters = None, *, write: bool = False) -> Table:
    """One read-only statement, unless `write`. `parameters` fill its `%s` or `%(name)s` placeholders."""
    with connect() as connection:
        return Table(*user_query(connection, sql, parameters, write))
