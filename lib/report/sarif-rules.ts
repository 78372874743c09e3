// SARIF calls a kind of finding a rule. Code scanning shows these texts beside each alert.
import { SEVERITIES, type Severity } from '../analyze/finding';
import { HEADINGS } from './finding-text';

interface Description {
  readonly level: 'error' | 'warning' | 'note';
  /** GitHub calls over 9 critical, from 7 high, from 4 medium, and the rest low. */
  readonly score: string;
  readonly meaning: string;
  readonly help: string;
}

export const DESCRIPTIONS: Record<Severity, Description> = {
  'open-to-world': {
    level: 'error',
    score: '9.5',
    meaning: 'Anyone on the internet may connect to a port of the cluster, and no documented flow needs that.',
    help:
      'Narrow the rule to the addresses that need the port. If the message lists flows that depend on the rule, add ' +
      'exact rules for them first.',
  },
  missing: {
    level: 'error',
    score: '7.0',
    meaning: 'A security group or a network ACL blocks a flow that the cluster needs.',
    help:
      "The message says what the flow is for, and cites the vendor's page. Add a rule that allows it, or change the " +
      "ACL entry that denies it. The text report prints the rule to add, in the file's own language.",
  },
  excess: {
    level: 'warning',
    score: '5.5',
    meaning: 'A rule allows ports or addresses that no documented flow needs.',
    help:
      'If the message lists flows that depend on the rule, add exact rules for them first. Then remove or narrow it. ' +
      'If the traffic is your own, describe it under extraFlows in a firewall file.',
  },
  unknown: {
    level: 'note',
    score: '3.0',
    meaning: 'The files do not say enough to decide. This may hide a blocked flow or an open port.',
    help: 'The message says which value or file would settle it. You can also check what is deployed.',
  },
};

export const SARIF_RULES = SEVERITIES.map((id) => {
  const { level, score, meaning, help } = DESCRIPTIONS[id];
  return {
    id,
    shortDescription: { text: `${HEADINGS[id]}.` },
    fullDescription: { text: meaning },
    help: { text: `${meaning} ${help}`, markdown: `${meaning}\n\n${help}` },
    defaultConfiguration: { level },
    properties: { tags: ['security'], 'security-severity': score },
  };
});
