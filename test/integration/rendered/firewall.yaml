# What the example lacks: closed outbound, IPv6, a group of the user's, a prefix list, tags, and two clusters.
# moto cannot make a subnet with an IPv6 range.
formatVersion: 1
vpc: $aws_vpc.main
clusters:
  shop:
    matrix: &shop
      name: Shop
      roles: web
      outsideParties: clients
      flows: [{ sources: clients, destinations: web, ports: [tcp 443, icmp type 8, protocol 50], purpose: Pages }]
    networkAcls: true
    allowAllOutbound: false
    tags: { team: '${platform}' }
    parties:
      web: { subnet: $aws_subnet.web, cidr: 10.0.1.0/24 }
      clients: [$office, '2001:db8:a::/48']
    extraFlows:
      - source: web
        destination: { prefixList: $aws_ec2_managed_prefix_list.backup, maxEntries: 1, cidrs: [198.51.100.0/24] }
        ports: udp 7000-7010
        purpose: Backups of ${everything}
  admin:
    matrix: *shop
    parties:
      web: [{ group: $aws_security_group.own }, { subnet: $aws_subnet.admin, cidr: 10.0.2.0/24 }]
      clients: 203.0.113.7
    extraFlows:
      - { source: web, destination: 10.9.0.0/16, ports: all traffic, purpose: Support }
