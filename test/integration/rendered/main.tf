resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "web" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.1.0/24"
}

resource "aws_subnet" "admin" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.2.0/24"
}

resource "aws_security_group" "own" {
  vpc_id = aws_vpc.main.id
}

resource "aws_ec2_managed_prefix_list" "backup" {
  name           = "backup"
  address_family = "IPv4"
  max_entries    = 1

  entry {
    cidr = "198.51.100.0/24"
  }
}

variable "office" {
  default = "192.0.2.0/24"
}

provider "aws" {}

module "firewall" {
  source = "./firewall"

  aws_vpc_main                       = aws_vpc.main.id
  aws_subnet_web                     = aws_subnet.web.id
  aws_security_group_own             = aws_security_group.own.id
  aws_ec2_managed_prefix_list_backup = aws_ec2_managed_prefix_list.backup.id
  office                             = var.office
}
