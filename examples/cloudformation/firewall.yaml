# yaml-language-server: $schema=../../schema/firewall-1.schema.json
# After a change, run this in this folder: npx cluster-firewall render cloudformation --out .
formatVersion: 1
vpc: $VpcId
clusters:
  prod:
    platform: eks
    addOns: [aws-load-balancer-controller]
    apiClients: $VpnCidr
    extraFlows:
      # The database's group is in another stack. This one only adds a rule to it.
      - { source: worker, destination: { group: $DatabaseGroup }, ports: [tcp 5432], purpose: Orders database }
