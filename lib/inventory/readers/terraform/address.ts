// Terraform's addresses.

export const INDEX = String.raw`\[(?:\d+|"(?:[^"\\]|\\.)*")\]`;
const MODULE_STEP = String.raw`module\.[\w-]+(?:${INDEX})?`;
const ADDRESS = new RegExp(
  String.raw`^((?:${MODULE_STEP}\.)*)((?:data\.)?aws_\w+\.[\w-]+)(${INDEX})?((?:\.[\w[\]]+)*)$`,
);

/** `module.a.aws_security_group.b["c"]`, in parts. */
export interface Address {
  /** From the root: `module.a`. */
  readonly modules: readonly string[];
  readonly block: string;
  readonly index: string;
  /** What holds the ID, if not `.id`: a VPC's default group has no resource of its own. */
  readonly attribute: string;
}

export function parseAddress(text: string): Address | undefined {
  const [, prefix, block, index = '', attribute] = ADDRESS.exec(text) ?? [];
  if (!block) return undefined;
  // A key is pasted into HCL as it is. Older releases of Terraform do not escape what would start an expression there.
  const key = index.replace(/(?<!\$)\$\{|(?<!%)%\{/g, (start) => start[0] + start);
  return { modules: prefix.match(new RegExp(MODULE_STEP, 'g')) ?? [], block, index: key, attribute };
}
