# K3s' rules by hand, in each of the provider's three styles, and with some that K3s does not need.
terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

provider "aws" {}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_security_group" "servers" {
  name   = "k3s-servers"
  vpc_id = aws_vpc.main.id

  ingress {
    protocol         = "tcp"
    from_port        = 6443
    to_port          = 6443
    self             = true
    security_groups  = [aws_security_group.agents.id]
    cidr_blocks      = ["192.0.2.0/24", "198.51.100.0/24"]
    ipv6_cidr_blocks = ["2001:db8::/32"]
  }

  ingress {
    protocol        = "tcp"
    from_port       = 10250
    to_port         = 10250
    self            = true
    security_groups = [aws_security_group.agents.id]
  }

  ingress {
    protocol        = "17"
    from_port       = 8472
    to_port         = 8472
    self            = true
    security_groups = [aws_security_group.agents.id]
  }

  ingress {
    description = "Reports $${database}"
    protocol    = "tcp"
    from_port   = 5432
    to_port     = 5432
    cidr_blocks = ["10.8.0.0/24"]
  }

  ingress {
    protocol    = "4"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["10.8.0.0/24"]
  }

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_security_group" "agents" {
  name   = "k3s-agents"
  vpc_id = aws_vpc.main.id

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_vpc_security_group_ingress_rule" "vxlan" {
  for_each = { servers = aws_security_group.servers.id, agents = aws_security_group.agents.id }

  security_group_id            = aws_security_group.agents.id
  ip_protocol                  = "udp"
  from_port                    = 8472
  to_port                      = 8472
  referenced_security_group_id = each.value
}

module "kubelet" {
  source = "./rule"
  count  = 1
  group  = aws_security_group.agents.id
  port   = 10250
}

resource "aws_security_group_rule" "kubelet_from_servers" {
  type                     = "ingress"
  security_group_id        = aws_security_group.agents.id
  protocol                 = "tcp"
  from_port                = 10250
  to_port                  = 10250
  source_security_group_id = aws_security_group.servers.id
}

resource "aws_vpc_security_group_ingress_rule" "ipsec" {
  security_group_id = aws_security_group.agents.id
  ip_protocol       = "50"
  cidr_ipv4         = "192.0.2.0/24"
}
