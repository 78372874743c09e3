# A K3s cluster's network and instances. Its security groups and network ACLs are in ./firewall, which is rendered from
# firewall.yaml.

terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 6.0"
    }
  }
}

provider "aws" {
  region = var.region
}

variable "region" {
  description = "The AWS region to deploy to."
  type        = string
  default     = "us-east-1"
}

module "firewall" {
  source = "./firewall"

  vpc_id             = aws_vpc.main.id
  aws_subnet_servers = aws_subnet.servers.id
  aws_subnet_agents  = aws_subnet.agents.id
}
