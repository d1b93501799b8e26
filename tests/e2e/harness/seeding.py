"""Makes histories that would take too long to have."""

import sqlite3
from contextlib import closing

from harness.protos import message_class


def store_messages(tau, session_id, count):
    """Adds `Message **N**` and a list to a stored session, `count` times. Stop the daemon first."""
    message = message_class("tau.control.v1.Message")
    roles = ("user", "assistant")
    bodies = (
        message(id=f"m{n}", role=roles[n % 2], content=f"Message **{n}**\n\n- with\n- a list")
        for n in range(count)
    )
    with closing(sqlite3.connect(tau.config_dir / "taud.db")) as database, database:
        database.executemany(
            "INSERT INTO messages (session_id, body) VALUES (?, ?)",
            ((session_id, body.SerializeToString()) for body in bodies),
        )
