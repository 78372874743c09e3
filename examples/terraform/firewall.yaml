# yaml-language-server: $schema=../../schema/firewall-1.schema.json
# After a change, run this in this folder: npx cluster-firewall render terraform --out firewall
formatVersion: 1
# Each $name is a variable of the module. One that is named after a resource also tells "check" which resource it is.
vpc: $vpc_id
hosts:
  vpn: 172.16.0.0/22
clusters:
  prod:
    platform: k3s
    addOns: [node-exporter]
    # Each role gets a new security group, and its subnet gets a network ACL.
    networkAcls: true
    server: { subnet: $aws_subnet.servers, cidr: 10.0.1.0/24 }
    agent: { subnet: $aws_subnet.agents, cidr: 10.0.2.0/24 }
    apiClients: vpn
    ingressClients: vpn
    extraFlows:
      - { source: 10.0.8.0/24, destination: agent, ports: [tcp 30080], purpose: Orders API for the billing service }
    # The nodes pull images from the internet, so the ACLs have to allow replies from there.
    acknowledge: [cluster-firewall:acl-replies-open]
