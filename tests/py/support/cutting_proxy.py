"""A TCP proxy to PostgreSQL that loses one reply, after the server has committed."""

import select
import socket
import threading
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from tgu_sandbox.processes import LOOPBACK

READY_FOR_QUERY = b"Z\0\0\0\5I"


class CuttingProxy(ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, database_url, lose_reply_to):
        super().__init__((LOOPBACK, 0), _Connection)
        target = conninfo_to_dict(database_url)
        self.target = (target["host"], int(target["port"]))
        self.url = make_conninfo(database_url, host=LOOPBACK, port=self.server_address[1], sslmode="disable")
        self.marker = lose_reply_to
        self.has_cut = False
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Connection(BaseRequestHandler):
    def handle(self):
        client, proxy, losing = self.request, self.server, False
        with suppress(ConnectionError), socket.create_connection(proxy.target) as database:
            while data := (source := select.select([client, database], [], [])[0][0]).recv(2**16):
                if source is client:
                    losing = losing or (proxy.marker in data and not proxy.has_cut)
                    database.sendall(data)
                elif not losing:
                    client.sendall(data)
                elif data.endswith(READY_FOR_QUERY):
                    proxy.has_cut = True
                    return
