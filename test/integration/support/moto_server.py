"""Serves moto on a free loopback port, which it prints, until standard input closes.

Three faults of moto 5.1.22 are mended first. With them no plan is ever empty, whoever wrote the rules.
"""

import logging
import sys

from moto.ec2.models.security_groups import SecurityGroupRule
from moto.ec2.responses.network_acls import NetworkACLs
from moto.server import ThreadedMotoServer

# It looks for an ACL entry's ICMP type and code under the wrong name, and so drops them.
get_param = NetworkACLs._get_param
NetworkACLs._get_param = lambda self, name, *rest, **options: get_param(
    self, name.replace("Icmp.", "IcmpTypeCode."), *rest, **options
)

make_rule = SecurityGroupRule.__init__


def make_mended_rule(self, backend, protocol, group_id, from_port, to_port, *peers, **options):
    # It fails on a protocol that has no ports, where EC2 takes -1.
    from_port, to_port = (-1 if port is None else port for port in (from_port, to_port))
    make_rule(self, backend, protocol, group_id, from_port, to_port, *peers, **options)
    self.first_description = next((peer.get("Description") for peer in peers if peer), None)


SecurityGroupRule.__init__ = make_mended_rule

# It drops the description of a rule whose peer is a group or a prefix list.
SecurityGroupRule.description = property(lambda self: self.ip_range.get("Description", self.first_description))

logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
server.start()
print(server.get_host_and_port()[1], flush=True)
sys.stdin.read()
server.stop()
