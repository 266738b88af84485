"""The replies of unfinished work, so that none is paid for twice."""

import json

from tooljudge.conversations.base.record import Json
from tooljudge.store.database import StoreFile


class StoredJournal:
    """The rows of `table` whose columns have the values in `place`."""

    def __init__(self, file: StoreFile, table: str, **place: int | str) -> None:
        self._file = file
        self._table = table
        self._place = place
        self._where = " AND ".join(f"{column} = :{column}" for column in place)

    def recall(self, key: str) -> Json | None:
        query = f"SELECT value FROM {self._table} WHERE {self._where} AND key = :key"
        kept = self._file.value(query, self._place | {"key": key})
        try:
            return json.loads(kept) if kept else None
        except ValueError:
            return None  # A damaged reply can be asked for again.

    def keep(self, key: str, value: Json) -> None:
        with self._file.writing() as db:
            reply = {**self._place, "key": key, "value": json.dumps(value)}
            db.table(self._table).insert(reply, replace=True)

    def forget(self) -> None:
        with self._file.writing() as db:
            db.table(self._table).delete_where(self._where, self._place)
