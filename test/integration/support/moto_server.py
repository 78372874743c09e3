"""Serves moto on a free loopback port, which it prints, until standard input closes.

Three faults of moto 5.1.22 are mended first. With them no plan is ever empty, whoever wrote the rules.
"""

import logging
import sys
from threading import Thread

from moto.ec2.models.security_groups import SecurityGroupBackend, SecurityGroupRule
from moto.ec2.responses.network_acls import NetworkACLs
from moto.server import DomainDispatcherApplication, create_backend_app
from werkzeug import Request, Response
from werkzeug.serving import make_server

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

# It does the same when such a rule is modified.
modify_rules = SecurityGroupBackend.modify_security_group_rules
SecurityGroupBackend.modify_security_group_rules = lambda self, group_id, rules: modify_rules(
    self, group_id, {id: {"FromPort": -1, "ToPort": -1, **rule} for id, rule in rules.items()}
)

# It drops the description of a rule whose peer is a group or a prefix list.
SecurityGroupRule.description = property(lambda self: self.ip_range.get("Description", self.first_description))

moto = DomainDispatcherApplication(create_backend_app)
answers = {}


@Request.application
def answer_once(request):
    """Repeats the first answer to a call that is tried again, so that the second try creates nothing.

    On a busy machine, Go's AWS SDK sometimes closes a connection before it has read the answer, and then tries again.
    """
    call = request.headers.get("Amz-Sdk-Invocation-Id")
    if call in answers:
        return answers[call]
    answer = Response.from_app(moto, request.environ, buffered=True)
    if call:
        answers[call] = answer
    return answer


logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = make_server("127.0.0.1", 0, answer_once, threaded=True)
Thread(target=server.serve_forever, daemon=True).start()
print(server.port, flush=True)
sys.stdin.read()
