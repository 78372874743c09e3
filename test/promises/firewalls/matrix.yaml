# With --platform, this name stands for the entry's.
formatVersion: 1
name: Message queue
roles: broker
flows: [{ sources: broker, destinations: broker, ports: tcp 9092, purpose: Messages }]
