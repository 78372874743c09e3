# Every kind of peer, traffic, variable and name.
formatVersion: 1
vpc: $aws_vpc.main
clusters:
  peers:
    matrix: &service
      name: Service
      roles: webServer
      outsideParties: clients
      flows: [{ sources: clients, destinations: webServer, ports: tcp 443, purpose: Requests }]
    allowAllOutbound: false
    tags: { team: platform }
    parties:
      clients:
        - 192.0.2.7
        - 2001:db8::/32
        - fd00::/8
        - $office
        - $var.branch_office
        - $büro
        - $aws_vpc.main.cidr_block
        - $data.aws_subnet.shared.ipv6_cidr_block
        - $module.data.aws_subnet.private["a"].cidr_block
        - $a_name_that_is_far_too_long_for_a_logical_id_to_hold_twice_over_beside_a_range_of_ports
        - ${10th}
        - { ipv6Cidr: $OfficeIpv6 }
        - { covering: 2, cidrs: [10.1.0.0/24, 10.1.3.0/24, 10.200.0.0/24] }
        - { prefixList: pl-0a1b2c3d, maxEntries: 2 }
        - { prefixList: $partners, maxEntries: 2 }
        - { peerGroup: sg-0a1b2c3d, account: '111122223333' }
        - { peerGroup: $vendor_group, account: $vendor_account }
        - { group: sg-0e1f2a3b, allowAllOutbound: false }
        - { group: $aws_security_group.bastion.id, allowAllOutbound: false }
        - { group: [Build agents, Nodes], allowAllOutbound: false }
        - { group: 'module.ci.aws_security_group.runner[0]', allowAllOutbound: false }
        - eu-west-1.prod.webServer
  eu-west-1.prod:
    matrix: *service
    vpc: vpc-0a1b2c3d
    parties: { clients: [anywhere, anywhere-ipv6] }
    extraFlows:
      - source: [192.0.2.0/24, '2001:db8::/32']
        destination: webServer
        ports: [udp 10-20, icmp, icmp type 8, protocol 50, all traffic]
        purpose: Every kind of traffic
      - { source: 192.0.2.0/24, destination: webServer, ports: icmp type 3 code 4, purpose: Path MTU }
  1st Zürich: { matrix: *service, parties: { clients: 192.0.2.0/24 } }
  生产: { matrix: *service, parties: { clients: 192.0.2.0/24 } }
  open:
    matrix: *service
    networkAcls: true
    parties:
      webServer: { subnet: $aws_subnet.web, cidr: 10.0.0.0/24, ipv6Cidr: '2001:db8::/64' }
      clients: $vpn
  closed:
    matrix: *service
    networkAcls: true
    allowAllOutbound: false
    parties:
      webServer: [{ subnet: subnet-0a1b2c3d, cidr: 10.0.1.0/24 }, { subnet: $Private, cidr: $PrivateRange }]
      clients: [192.0.2.0/25, 192.0.2.128/25]
