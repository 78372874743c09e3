variable "group" {}
variable "port" {}

resource "aws_security_group_rule" "this" {
  type              = "ingress"
  security_group_id = var.group
  self              = true
  protocol          = "tcp"
  from_port         = var.port
  to_port           = var.port
}
