"""A connection that a test can break."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Relay:
    """Forwards a loopback port of its own to the web server, as an SSH tunnel would."""

    def __init__(self, url):
        self._target = urlsplit(url).port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._up = True
        self.url = url.replace(f":{self._target}/", f":{self._listener.getsockname()[1]}/")
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.cut()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def cut(self):
        self._up = False
        while self._sockets:
            with self._sockets.pop() as end, suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self._up = True

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                if not self._up:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._target))
                self._sockets += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=_copy, args=ends, daemon=True).start()


def _copy(source, sink):
    with suppress(OSError):
        while data := source.recv(1 << 16):
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)
