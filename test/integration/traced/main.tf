# The ways in which a rule refers to a group that has no ID yet. Each rule has a port of its own.
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

provider "aws" {}

variable "peer" {
  default = { x = "y", y = "x" }
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_security_group" "a" {}

resource "aws_security_group" "n" {
  for_each = var.peer
}

resource "aws_security_group" "two_sources" {
  ingress {
    protocol        = "tcp"
    from_port       = 1
    to_port         = 1
    security_groups = [aws_security_group.a.id, aws_vpc.main.default_security_group_id]
  }
}

resource "aws_security_group" "static_and_dynamic" {
  ingress {
    protocol        = "tcp"
    from_port       = 2
    to_port         = 2
    security_groups = [aws_security_group.a.id]
  }

  dynamic "ingress" {
    for_each = [3]
    content {
      protocol        = "tcp"
      from_port       = ingress.value
      to_port         = ingress.value
      security_groups = [aws_security_group.n["x"].id]
    }
  }
}

resource "aws_vpc_security_group_ingress_rule" "looked_up" {
  for_each                     = { x = 4 }
  security_group_id            = aws_security_group.n[each.key].id
  referenced_security_group_id = aws_security_group.n[var.peer[each.key]].id
  ip_protocol                  = "tcp"
  from_port                    = each.value
  to_port                      = each.value
}

resource "aws_vpc_security_group_ingress_rule" "the_other" {
  for_each                     = { y = 5 }
  security_group_id            = aws_security_group.n[each.key].id
  referenced_security_group_id = aws_security_group.n[each.key == "x" ? "y" : "x"].id
  ip_protocol                  = "tcp"
  from_port                    = each.value
  to_port                      = each.value
}

locals {
  a = aws_security_group.a.id
}

resource "aws_security_group_rule" "through_local" {
  security_group_id = local.a
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 6
  to_port           = 6
  cidr_blocks       = ["0.0.0.0/0"]
}

resource "aws_launch_template" "nodes" {
  vpc_security_group_ids = [aws_security_group.a.id, aws_security_group.n["x"].id]
}

resource "aws_autoscaling_group" "nodes" {
  min_size = 1
  max_size = 1

  dynamic "launch_template" {
    for_each = [1]
    content {
      id = aws_launch_template.nodes.id
    }
  }
}
