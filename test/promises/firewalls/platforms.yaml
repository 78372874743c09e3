# Each platform's new groups, and the rules among them.
formatVersion: 1
clusters:
  rancher: { platform: rancher, version: '2.15' }
  rancher-nodes: { platform: rancher-nodes, version: '2.15', securityGroupName: nodes, description: Nodes of the lab }
  openshift: { platform: openshift, version: '4.22' }
  openshift-master: { platform: openshift-master, version: '4.22' }
  openshift-worker: { platform: openshift-worker, version: '4.22' }
  acm: { platform: acm, version: '2.17' }
  submariner: { platform: submariner, version: '0.24' }
  rke2: { platform: rke2 }
  k3s: { platform: k3s }
  kubeadm: { platform: kubeadm }
  eks: { platform: eks }
  rosa: { platform: rosa }
  talos: { platform: talos }
  k0s: { platform: k0s }
