"""A TCP relay on loopback whose connections can be cut in the middle of a call, or stalled as by a proxy that hangs."""

import socket
import socketserver
import threading
from contextlib import contextmanager, suppress

from tgu_sandbox.processes import LOOPBACK


class Cable(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, target_address):
        super().__init__((LOOPBACK, 0), None)
        self.target = (LOOPBACK, int(target_address.rpartition(":")[2]))
        self.address = f"{LOOPBACK}:{self.server_address[1]}"
        self.clients = set()
        self.stalled_clients = set()
        self.stalling = False
        self.changed = threading.Condition()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.cut()
        self.release()
        self.server_close()

    def cut(self):
        hang_up(*self.clients)

    def stall(self):
        """The connections of this moment stay open and carry nothing more, until `release`."""
        self.stalled_clients |= self.clients

    @contextmanager
    def stalled(self):
        """New connections too."""
        self.stalling = True
        try:
            yield
        finally:
            self.release()

    def release(self):
        """What was held back arrives now, even if its sender has gone."""
        with self.changed:
            self.stalling = False
            self.stalled_clients.clear()
            self.changed.notify_all()

    def finish_request(self, client, _):
        with suppress(OSError), socket.create_connection(self.target) as server:
            self.clients.add(client)
            replies = threading.Thread(target=self.carry, args=(client, server, client), daemon=True)
            replies.start()
            self.carry(client, client, server)
            replies.join()
        self.clients.discard(client)

    def carry(self, client, source, sink):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(2**16):
                with self.changed:
                    self.changed.wait_for(lambda: not self.stalling and client not in self.stalled_clients)
                sink.sendall(data)
        hang_up(source, sink)


def hang_up(*ends):
    for end in ends:
        with suppress(OSError):
            end.shutdown(socket.SHUT_RDWR)
