import { PlacementError } from '../analyze/placing/problem';
import { failToPlace } from '../report/placement-errors';

/** Gives what `action` does, with a party that cannot be placed as an error in words. */
export function placing<T>(action: () => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof PlacementError) failToPlace(error.problem);
    throw error;
  }
}
