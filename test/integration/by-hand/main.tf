# K3s' rules as people write them: in modules, with counts, and in each of the provider's three styles.
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

provider "aws" {}

variable "kubelet" {
  default = true
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "nodes" {
  for_each   = { server = "10.0.0.0/24", agent = "10.0.1.0/24" }
  vpc_id     = aws_vpc.main.id
  cidr_block = each.value
}

module "groups" {
  source = "./groups"
  vpc_id = aws_vpc.main.id
}

module "kubelet" {
  source = "./rule"
  count  = var.kubelet ? 1 : 0
  group  = module.groups.nodes
  port   = 10250
}

resource "aws_vpc_security_group_ingress_rule" "vxlan" {
  security_group_id            = module.groups.nodes
  referenced_security_group_id = module.groups.nodes
  ip_protocol                  = "udp"
  from_port                    = 8472
  to_port                      = 8472
}

resource "aws_vpc_security_group_egress_rule" "all" {
  security_group_id = module.groups.nodes
  cidr_ipv4         = "0.0.0.0/0"
  ip_protocol       = "-1"
}

resource "aws_network_acl" "nodes" {
  for_each   = aws_subnet.nodes
  vpc_id     = aws_vpc.main.id
  subnet_ids = [aws_subnet.nodes[each.key].id]
}

resource "aws_network_acl_rule" "out" {
  for_each       = aws_subnet.nodes
  network_acl_id = aws_network_acl.nodes[each.key].id
  egress         = true
  rule_number    = 100
  rule_action    = "allow"
  protocol       = "all"
  cidr_block     = "0.0.0.0/0"
}

resource "aws_network_acl_rule" "tcp" {
  for_each       = aws_subnet.nodes
  network_acl_id = aws_network_acl.nodes[each.key].id
  rule_number    = 100
  rule_action    = "allow"
  protocol       = "tcp"
  from_port      = 1024
  to_port        = 65535
  cidr_block     = "0.0.0.0/0"
}

resource "aws_network_acl_rule" "udp" {
  for_each       = aws_subnet.nodes
  network_acl_id = aws_network_acl.nodes[each.key].id
  rule_number    = 110
  rule_action    = "allow"
  protocol       = "udp"
  from_port      = 1024
  to_port        = 65535
  cidr_block     = "0.0.0.0/0"
}
