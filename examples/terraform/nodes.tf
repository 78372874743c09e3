# The nodes run a stock image: installing K3s is up to you.
data "aws_ami" "linux" {
  owners      = ["amazon"]
  most_recent = true

  filter {
    name   = "name"
    values = ["al2023-ami-2023*-x86_64"]
  }
}

resource "aws_instance" "server" {
  ami                    = data.aws_ami.linux.id
  instance_type          = "m6i.large"
  subnet_id              = aws_subnet.servers.id
  vpc_security_group_ids = [module.firewall.prod_server]
}

resource "aws_instance" "agent" {
  count = 2

  ami                    = data.aws_ami.linux.id
  instance_type          = "m6i.xlarge"
  subnet_id              = aws_subnet.agents.id
  vpc_security_group_ids = [module.firewall.prod_agent]
}
