// What a report says beside its findings.
import type { Verdict } from '../analyze/check';
import type { Note } from '../analyze/finding';
import { labelOf } from '../model/firewall';
import { describeAssumedAclRoles } from './acl-text';
import { Labels } from './labels';

export function notesOf(verdict: Verdict): string[] {
  const { judgements, expired, unused } = verdict;
  const labels = new Labels(verdict);
  return [
    ...judgements.flatMap(({ notes }) => notes.map((note) => describeNote(note, labels))),
    ...expired.map(
      ({ origin, until }) => `${origin}: this entry expired after ${until}, so it accepts nothing. Renew or remove it.`,
    ),
    ...unused.map(
      ({ origin }) =>
        `${origin}: this entry matches no finding. Remove it if its rule is gone. A rule that was widened is among the findings.`,
    ),
  ];
}

function describeNote(note: Note, labels: Labels): string {
  switch (note.type) {
    case 'omittedParties':
      return `These parties have no --role, so none of their flows is reported missing: ${note.parties.map(labelOf).join(', ')}.`;
    case 'guesses': {
      const guesses = note.guesses.map(({ party, peers }) => `${labelOf(party)} is ${labels.list(peers)}`);
      return `Assumed from the rules: ${guesses.join('; ')}. If that is wrong, give --role.`;
    }
    case 'rolesWithoutGroup':
      return `No security group is judged for ${note.parties.map(labelOf).join(', ')}.`;
    case 'worldByDefault':
      return `The vendor's table allows ${note.parties.map(labelOf).join(' and ')} from anywhere, so their ports may be open to the world. To hold the rules to less, give --role.`;
    case 'tracedPlans':
      return (
        `The IDs of new resources in ${note.files.join(', ')} were traced from references. A plan does not show an ID that is ` +
        'written out in a list beside a new one, or arithmetic on an index. Check the state after you apply it.'
      );
    case 'sameGroups':
      return `${note.parties.map(labelOf).join(' and ')} have the same security groups, so they count as one kind of instance.`;
    case 'rolesWithoutMachines':
      return `These files show no instance of ${note.parties.map(labelOf).join(', ')}, so they are taken to have no further security group.`;
    case 'assumedAclRoles':
      return describeAssumedAclRoles(note, labels);
  }
}
