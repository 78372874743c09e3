# yaml-language-server: $schema=../../schema/firewall-1.schema.json
# An RKE2 cluster whose agents are also an ACM hub, with one flow of its own and one accepted exception.
formatVersion: 1
vpc: $vpc_id
hosts:
  office: [192.0.2.0/24, 198.51.100.7]
clusters:
  prod:
    platform: rke2
    cni: cilium
    apiClients: office
    ingressClients: anywhere
    extraFlows:
      - { source: agent, destination: 10.8.0.0/24, ports: [tcp 5432], purpose: Orders database }
  fleet:
    platform: acm
    version: '2.12'
    hub: prod.agent
    spokes: { covering: 2, cidrs: [10.20.0.0/22, 10.20.8.0/22, 10.21.0.0/22] }
accept:
  - { group: prod.server, peer: 10.9.0.5/32, ports: [tcp 22], reason: Support host, until: 2027-03-31 }
