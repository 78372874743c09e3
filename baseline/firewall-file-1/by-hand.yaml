# Format 1, with every section, key and way of writing hosts.
formatVersion: 1
vpc: $vpc_id
hosts:
  office: [192.0.2.0/24, 198.51.100.7]
  partners:
    - { peerGroup: sg-0a1b, account: '111122223333' }
    - { prefixList: pl-0a1b, maxEntries: 2 }
    - { ipv6Cidr: $partners }
clusters:
  prod:
    platform: k3s
    vpc: vpc-0a1b
    apiPort: 7443
    server: [{ group: [sg-0c01, sg-0c02] }, { subnet: subnet-0a, cidr: 10.0.0.0/24, ipv6Cidr: '2001:db8::/64' }]
    apiClients: [office, partners]
    ingressClients: [anywhere, anywhere-ipv6]
    nodePortClients: none
    ephemeralPorts: 32768-60999
    quotas: { rulesPerGroup: 100, entriesPerAcl: 40 }
    tags: { team: platform }
    acknowledge: [cluster-firewall:open-to-world]
    extraFlows:
      - { source: agent, destination: $database, ports: [tcp 5432, icmp type 8], purpose: Orders database }
  fleet:
    platform: acm
    version: 2.10
    upgradeFrom: '2.6'
    hub: prod.agent
    quotas: { rulesPerGroup: 100, entriesPerAcl: 40 }
    spokes: { covering: 2, cidrs: [10.20.0.0/22, 10.20.8.0/22, 10.21.0.0/22] }
  queue:
    matrix:
      name: Queue
      roles: broker
      outsideParties: producers
      options: gossip
      flows:
        - { sources: producers, destinations: broker, ports: tcp 9092, purpose: Messages }
        - { sources: broker, destinations: broker, ports: udp 7946, purpose: Gossip, option: gossip }
    parties: { broker: { subnet: subnet-0b, cidr: 10.0.1.0/24 }, producers: office }
    options: { gossip: true }
    allowAllOutbound: false
    networkAcls: true
accept:
  - { group: prod.server, peer: 10.9.0.5/32, ports: [tcp 22], reason: Support host, until: 2027-03-31 }
  - { group: sg-0c02, kind: missing, direction: egress, reason: Outbound goes through a proxy }
