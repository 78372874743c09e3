"""Prints the security group rules and network ACLs that the EC2 endpoint in the first argument holds."""

import json
import sys

import boto3

ec2 = boto3.client("ec2", endpoint_url=sys.argv[1])
json.dump({**ec2.describe_security_group_rules(), **ec2.describe_network_acls()}, sys.stdout)
