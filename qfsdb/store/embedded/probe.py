"""Asks the server how it is, by opening and closing a session.

Importing a driver would take many times longer than the two messages of Postgres's protocol sent here.
"""

import socket
import struct
from enum import Enum, auto

from qfsdb.store.embedded.home import DATABASE, SOCKET_NAME, USER, Home


class State(Enum):
    DOWN = auto()
    BUSY = auto()  # starting, recovering from a crash or shutting down
    NO_DATABASE = auto()
    READY = auto()


_PROTOCOL_3 = 3 << 16
_PARAMETERS = f"user\0{USER}\0database\0{DATABASE}\0\0".encode()
_STARTUP = struct.pack("!ii", 8 + len(_PARAMETERS), _PROTOCOL_3) + _PARAMETERS
_TERMINATE = b"X" + struct.pack("!i", 4)

_CANNOT_CONNECT_NOW = b"\0C57P03\0"
_NO_SUCH_DATABASE = b"\0C3D000\0"
_ANY_REFUSAL = b"\0VFATAL\0"
_READY_FOR_QUERY = b"Z" + struct.pack("!i", 5) + b"I"


def probe(home: Home) -> State:
    if not home.pid_file.exists():
        return State.DOWN
    address = str(home.socket_folder() / SOCKET_NAME)
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(5)
        try:
            connection.connect(address)
        except (FileNotFoundError, ConnectionRefusedError):
            return State.DOWN
        except (BlockingIOError, TimeoutError):
            return State.BUSY
        reply = _converse(connection)
    if _NO_SUCH_DATABASE in reply:
        return State.NO_DATABASE
    if _CANNOT_CONNECT_NOW in reply:
        return State.BUSY
    # Waiting cures no other refusal (too many clients, say), and the caller's driver will report it.
    return State.READY if reply.endswith(_READY_FOR_QUERY) or _ANY_REFUSAL in reply else State.BUSY


def _converse(connection: socket.socket) -> bytes:
    reply = b""
    try:
        connection.sendall(_STARTUP)
        while received := connection.recv(4096):
            reply += received
            if reply.endswith(_READY_FOR_QUERY):
                connection.sendall(_TERMINATE)
                break
    except (ConnectionError, TimeoutError):
        pass
    return reply
