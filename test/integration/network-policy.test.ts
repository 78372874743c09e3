import { command } from '../support/command';
import { startKubernetes } from './support/kubernetes';

let kubernetes: Awaited<ReturnType<typeof startKubernetes>>;
beforeAll(async () => {
  kubernetes = await startKubernetes();
});
afterAll(() => kubernetes?.stop());

describe.each([
  ['hub', 'open-cluster-management'],
  ['spokes', 'open-cluster-management-agent-addon'],
])('the policy for %s', (role, namespace) => {
  const { output } = command(`render network-policy --platform acm --for ${role}`);
  const dryRun = (policy: string) =>
    kubernetes.request(
      `/apis/networking.k8s.io/v1/namespaces/${namespace}/networkpolicies?dryRun=All&fieldValidation=Strict`,
      policy,
    );
  beforeAll(() => {
    expect(kubernetes.request('/api/v1/namespaces', `metadata:\n  name: ${namespace}`).status).toBe(201);
  });

  test("passes kube-apiserver's strict dry run without a warning", () => {
    const { status, warning, text } = dryRun(output);
    expect({ status, warning }).toEqual({ status: 201, warning: undefined });
    expect(JSON.parse(text).spec.egress).toContainEqual({ ports: [{ protocol: 'TCP', port: 6443 }] });
  });

  test('would not with an unknown field or a bad port', () => {
    expect(dryRun(output.replace('ports:', 'prots:')).status).toBe(400);
    expect(dryRun(output.replace('port: 6443', 'port: 70000')).status).toBe(422);
  });
});
