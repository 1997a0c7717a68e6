"""A TCP relay on loopback whose connections can be cut in the middle of a call."""

import socket
import socketserver
import threading
from contextlib import suppress

from tgu_sandbox.processes import LOOPBACK


class Cable(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, target_address):
        super().__init__((LOOPBACK, 0), None)
        self.target = (LOOPBACK, int(target_address.rpartition(":")[2]))
        self.address = f"{LOOPBACK}:{self.server_address[1]}"
        self.clients = set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.cut()
        self.server_close()

    def cut(self):
        hang_up(*self.clients)

    def finish_request(self, client, _):
        with suppress(OSError), socket.create_connection(self.target) as server:
            self.clients.add(client)
            replies = threading.Thread(target=carry, args=(server, client), daemon=True)
            replies.start()
            carry(client, server)
            replies.join()
        self.clients.discard(client)


def carry(source, sink):
    with suppress(OSError):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while data := source.recv(2**16):
            sink.sendall(data)
    hang_up(source, sink)


def hang_up(*ends):
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
