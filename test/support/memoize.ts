/** Computes the result for each argument once. The property tests ask the same questions millions of times. */
export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  const results = new Map<K, V>();
  return (key) => {
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known!;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}
