"""Prints what each AWS CLI command would print for the mock in the first argument.

The keys are the commands' names. A command that describes one thing a run has a list of outputs. Further arguments
choose keys; each service takes moto a moment to load.
"""

import json
import sys
from functools import cache

import boto3


@cache
def client(service):
    return boto3.client(service, endpoint_url=sys.argv[1])


def run(service, command, **arguments):
    """Joins the pages, as the CLI does."""
    if client(service).can_paginate(command):
        return client(service).get_paginator(command).paginate(**arguments).build_full_result()
    output = getattr(client(service), command)(**arguments)
    del output["ResponseMetadata"]
    return output


def launch_template_versions():
    # moto does not list the versions of all templates in one call.
    ids = [each["LaunchTemplateId"] for each in run("ec2", "describe_launch_templates")["LaunchTemplates"]]
    outputs = [run("ec2", "describe_launch_template_versions", LaunchTemplateId=id) for id in ids]
    return {"LaunchTemplateVersions": [each for output in outputs for each in output["LaunchTemplateVersions"]]}


def prefix_list_entries():
    lists = run("ec2", "describe_managed_prefix_lists")["PrefixLists"]
    ids = [each["PrefixListId"] for each in lists if each["OwnerId"].lower() != "aws"]
    return [{"PrefixListId": id, **run("ec2", "get_managed_prefix_list_entries", PrefixListId=id)} for id in ids]


def clusters():
    return [run("eks", "describe_cluster", name=name) for name in run("eks", "list_clusters")["clusters"]]


def nodegroups():
    return [
        run("eks", "describe_nodegroup", clusterName=cluster, nodegroupName=name)
        for cluster in run("eks", "list_clusters")["clusters"]
        for name in run("eks", "list_nodegroups", clusterName=cluster)["nodegroups"]
    ]


LISTS = {
    "ec2": "security_groups security_group_rules network_acls subnets vpcs instances network_interfaces prefix_lists",
    "autoscaling": "auto_scaling_groups launch_configurations",
    "elbv2": "load_balancers target_groups",
}
COMMANDS = {
    **{
        kind: lambda service=service, kind=kind: run(service, f"describe_{kind}")
        for service, kinds in LISTS.items()
        for kind in kinds.split()
    },
    "classic_load_balancers": lambda: run("elb", "describe_load_balancers"),
    **{each.__name__: each for each in [launch_template_versions, prefix_list_entries, clusters, nodegroups]},
}
json.dump({kind: COMMANDS[kind]() for kind in sys.argv[2:] or COMMANDS}, sys.stdout, default=str)
