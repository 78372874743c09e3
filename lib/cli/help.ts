import { PLATFORMS } from '../catalog';

export const HELP = `Usage:
  cluster-firewall ports PLATFORM [--port N] [--format table|markdown|csv|json|mermaid]
  cluster-firewall check FILE... --platform PLATFORM [--role ...] [--parameter ...] [--format text|json|sarif]
  cluster-firewall render firewalld|nftables --platform PLATFORM --for ROLE [--role ...] [--trust CIDR]
  cluster-firewall render network-policy --platform acm --for hub|spokes [--namespace NAME]

  PLATFORM                ${Object.keys(PLATFORMS).join(', ')},
                          or a matrix file. Add @VERSION, as in openshift@4.22
  FILE                    A CloudFormation template, cdk.tf.json, the output of terraform show -json, or that
                          of aws ec2 describe-security-groups, -security-group-rules, -network-acls or -subnets.
                          Several make one inventory, and - is standard input
  --set NAME=VALUE        Sets one of the platform's options, such as cni=cilium
  --role NAME=WHERE       Places a party: ranges or, for check, groups and subnets by ID, name, logical ID or
                          address. Separate them by commas. "none" is nobody
  --parameter NAME=VALUE  Gives a template's parameter or a Terraform variable its value
  --port N                Lists only the flows that use this port
  --trust CIDR            Admits all traffic from a range, such as that of the pods

check exits with 0 when it finds nothing and with 1 otherwise. Bad input exits with 2.`;
