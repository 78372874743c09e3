"""Sends probes between network namespaces, and plays both ends of each.

The first line of standard input is JSON: { probes, flush, repeat }. The probes' outcomes are printed as JSON. With
`repeat`, the probes are sent again and again until standard input ends, and each gets the worst outcome that it had.
No UDP or raw packet is ever sent twice, so a single lost one shows.
"""

import json
import os
import resource
import select
import selectors
import socket
import struct
import sys

# The kernel passes a packet along veth pairs at once, so silence soon means that it was dropped.
QUIET_SECONDS = 0.15
# While a probe that should get through has not.
PATIENT_SECONDS = 2.5
OUTCOMES = ["lost", "arrived", "answered"]
ICMP, TCP, UDP, ICMPV6 = 1, 6, 17, 58
ECHO = {ICMP: (8, 0), ICMPV6: (128, 129)}
# Laid out as an echo message: type, code, checksum, identifier and sequence number. The last holds the probe's id.
PACKET = struct.Struct("!BBHHH")


def enter(namespace):
    descriptor = os.open(f"/run/netns/{namespace}", os.O_RDONLY)
    os.setns(descriptor, os.CLONE_NEWNET)
    os.close(descriptor)


def forget_connections(namespace):
    """As `conntrack -F`. Otherwise a probe could pass as part of a connection that an earlier firewall allowed."""
    enter(namespace)
    netfilter, delete_connections, request_and_ack = 12, 0x0102, 5
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, netfilter) as netlink:
        netlink.send(struct.pack("=IHHIII", 20, delete_connections, request_and_ack, 0, 0, 0))
        assert struct.unpack_from("=i", netlink.recv(4096), 16) == (0,)


def packet(kind, probe_id):
    return PACKET.pack(kind, 0, ~((kind << 8) + probe_id) & 0xFFFF, 0, probe_id)


class Round:
    def __init__(self, probes):
        self.probes = probes
        self.reached = [0] * len(probes)
        self.selector = selectors.DefaultSelector()
        self.listening = set()

    def open(self, namespace, family, protocol):
        enter(namespace)
        kind = {TCP: socket.SOCK_STREAM, UDP: socket.SOCK_DGRAM}.get(protocol, socket.SOCK_RAW)
        sock = socket.socket(family, kind | socket.SOCK_NONBLOCK, protocol)
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, protocol == TCP)
        return sock

    def watch(self, sock, action, event=selectors.EVENT_READ):
        self.selector.register(sock, event, action)

    def note(self, probe_id, outcome):
        self.reached[probe_id] = max(self.reached[probe_id], OUTCOMES.index(outcome))

    def listen(self, probe):
        end, (family, protocol) = probe["listener"], kind_of(probe)
        key = (end["namespace"], end["address"], protocol, end.get("port", 0))
        if key in self.listening:
            return
        self.listening.add(key)
        sock = self.open(end["namespace"], family, protocol)
        sock.bind((end["address"], end.get("port", 0)))
        if protocol == TCP:
            sock.listen(1024)
            self.watch(sock, lambda _: self.watch(sock.accept()[0], self.echo))
        else:
            self.watch(sock, self.echo if protocol == UDP else self.read_raw)

    def send(self, probe_id, probe):
        family, protocol = kind_of(probe)
        sock = self.open(probe["from"]["namespace"], family, protocol)
        sock.bind((probe["from"]["address"], 0))
        target = (probe["address"], probe.get("port", 0))
        if protocol == TCP:
            sock.connect_ex(target)
            self.watch(sock, lambda _: self.write(sock, probe_id), selectors.EVENT_WRITE)
        elif protocol == UDP:
            self.watch(sock, self.read_answer)
            sock.sendto(b"%d" % probe_id, target)
        else:
            self.watch(sock, self.read_raw)
            sock.sendto(packet(ECHO.get(protocol, (1, 2))[0], probe_id), target)

    def write(self, sock, probe_id):
        sock.send(b"%d" % probe_id)
        self.selector.modify(sock, selectors.EVENT_READ, self.read_answer)

    def echo(self, sock):
        data, sender = sock.recvfrom(64)
        self.note(int(data), "arrived")
        if sender:
            sock.sendto(data, sender)
        else:
            sock.send(data)

    def read_answer(self, sock):
        self.note(int(sock.recv(64)), "answered")

    def read_raw(self, sock):
        data, sender = sock.recvfrom(2048)
        if sock.family == socket.AF_INET:
            data = data[(data[0] & 15) * 4 :]
        kind, _, _, _, probe_id = PACKET.unpack_from(data)
        ask, answer = ECHO.get(sock.proto, (1, 2))
        if kind == answer:
            self.note(probe_id, "answered")
        elif kind == ask:
            self.note(probe_id, "arrived")
            # The kernel answers a ping.
            if sock.proto not in ECHO:
                sock.sendto(packet(answer, probe_id), sender)

    def serve(self, timeout):
        ready = self.selector.select(timeout)
        for key, _ in ready:
            try:
                key.data(key.fileobj)
            except OSError:  # The firewall has rejected it.
                self.selector.unregister(key.fileobj).fileobj.close()
        return ready

    def play(self):
        for probe in self.probes:
            self.listen(probe)
        for probe_id, probe in enumerate(self.probes):
            self.send(probe_id, probe)
            self.serve(0)
        expected = [OUTCOMES.index(probe["expected"]) for probe in self.probes]
        while self.serve(PATIENT_SECONDS if any(map(int.__lt__, self.reached, expected)) else QUIET_SECONDS * (0 in expected)):
            pass
        for key in list(self.selector.get_map().values()):
            if key.fileobj.type == socket.SOCK_STREAM:  # No TIME_WAIT, so that the next round can have the port.
                key.fileobj.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            key.fileobj.close()
        self.selector.close()
        return self.reached


def kind_of(probe):
    if ":" not in probe["address"]:
        return socket.AF_INET, probe["protocol"]
    return socket.AF_INET6, ICMPV6 if probe["protocol"] == ICMP else probe["protocol"]


resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
order = json.loads(sys.stdin.readline())
forget_connections(order["flush"])
worst = Round(order["probes"]).play()
while order["repeat"] and not select.select([sys.stdin], [], [], 0.02)[0]:
    worst = list(map(min, worst, Round(order["probes"]).play()))
print(json.dumps([OUTCOMES[each] for each in worst]))
