# yaml-language-server: $schema=../../schema/matrix-1.schema.json
# The port table of a made-up product, with one of everything that a matrix can have.
formatVersion: 1
name: Queue
roles: [broker, controller]
outsideParties: [producers]
optionalParties: [archive]
options: [gossip]
versions: ['3.10', '3.9']
flows:
  - sources: [producers, broker]
    destinations: [broker]
    ports: [tcp 9092]
    purpose: Messages
  - sources: [broker, controller]
    destinations: [controller]
    ports: [tcp 9093-9094, icmp type 8]
    purpose: Elections
    citation: The handbook, chapter 2
  - sources: [broker]
    destinations: [archive]
    ports: [udp 514]
    purpose: Logs
    oneWay: true
  - sources: [broker]
    destinations: [broker]
    ports: [udp 7946]
    purpose: Gossip
    option: gossip
  - sources: [broker]
    destinations: [controller]
    ports: [tcp 2181]
    purpose: Locks
    versions: ['3.9']
