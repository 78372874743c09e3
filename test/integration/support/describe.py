"""Prints, by the name of the command, what the EC2 endpoint in the first argument describes."""

import json
import sys

import boto3

ec2 = boto3.client("ec2", endpoint_url=sys.argv[1])
kinds = ["security_groups", "security_group_rules", "network_acls", "subnets"]
json.dump({kind: getattr(ec2, f"describe_{kind}")() for kind in kinds}, sys.stdout)
