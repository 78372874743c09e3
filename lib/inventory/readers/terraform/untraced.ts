import { Name } from '../../inventory';

/** An ID that is not resolved, and of which something is known all the same. */
export class Untraced extends Name {
  /** `candidates` are by their keys. `mayBeOther` says what else it may be. */
  public constructor(
    { key, text }: Name,
    private readonly candidates: ReadonlyMap<string, Name>,
    private readonly mayBeOther?: (other: Name) => boolean,
  ) {
    super(key, text, false);
  }

  /** All that it may be. Absent if that is not known. */
  public get choices(): Name[] | undefined {
    return this.mayBeOther || this.candidates.size === 0 ? undefined : [...this.candidates.values()];
  }

  public override mayBe(other: Name): boolean {
    return !other.isResolved || this.candidates.has(other.key) || (this.mayBeOther?.(other) ?? false);
  }

  /** Findings are told apart by their JSON, which need not repeat the candidates. */
  public toJSON(): string {
    return this.key;
  }
}
