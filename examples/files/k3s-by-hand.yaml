# Rules for K3s as one might write them by hand, with two faults for `cluster-firewall check` to find.
AWSTemplateFormatVersion: 2010-09-09
Parameters:
  Vpc:
    Type: AWS::EC2::VPC::Id
  Office:
    Type: String
    Default: 192.0.2.0/24
Resources:
  Servers:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: K3s servers
      VpcId: !Ref Vpc
      SecurityGroupIngress:
        - { IpProtocol: tcp, FromPort: 6443, ToPort: 6443, CidrIp: !Ref Office }
        - { IpProtocol: tcp, FromPort: 6443, ToPort: 6443, SourceSecurityGroupId: !GetAtt Nodes.GroupId }
        - { IpProtocol: tcp, FromPort: 22, ToPort: 22, CidrIp: 0.0.0.0/0 }
  Nodes:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: All K3s nodes
      VpcId: !Ref Vpc
  Kubelet:
    Type: AWS::EC2::SecurityGroupIngress
    Properties:
      GroupId: !Ref Nodes
      SourceSecurityGroupId: !Ref Nodes
      IpProtocol: tcp
      FromPort: 10250
      ToPort: 10250
  PodNetwork:
    Type: AWS::EC2::SecurityGroupIngress
    Properties:
      GroupId: !Ref Nodes
      SourceSecurityGroupId: !Ref Nodes
      IpProtocol: tcp
      FromPort: 8472
      ToPort: 8472
