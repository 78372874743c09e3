variable "vpc_id" {}

resource "aws_security_group" "nodes" {
  name   = "nodes"
  vpc_id = var.vpc_id
}

resource "aws_security_group" "servers" {
  count  = 1
  name   = "servers"
  vpc_id = var.vpc_id

  ingress {
    protocol        = "tcp"
    from_port       = 6443
    to_port         = 6443
    security_groups = [aws_security_group.nodes.id]
    cidr_blocks     = ["192.0.2.0/24"]
  }
}

output "nodes" {
  value = aws_security_group.nodes.id
}
