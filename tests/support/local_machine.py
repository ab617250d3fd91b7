"""A machine on the LAN: `python local_machine.py NAME ADDRESS`. Run it only in a network of the test's own.

It answers to NAME over mDNS, and on port 8123 lists one model, as a model server does.
"""

import json
import socket
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from zeroconf import ServiceInfo, Zeroconf

PORT = 8123
MODEL = "next-door"


class Models(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_response(200 if self.path == "/v1/models" else 404)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"data": [{"id": MODEL}]}).encode())

    def do_POST(self) -> None:
        self.send_error(400)


def main(name: str, address: str) -> None:
    server = ThreadingHTTPServer((address, PORT), Models)
    kind = "_http._tcp.local."
    service = ServiceInfo(kind, f"box.{kind}", PORT, server=f"{name}.", addresses=[socket.inet_aton(address)])
    Zeroconf(interfaces=[address]).register_service(service)
    print("ready", flush=True)
    server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
