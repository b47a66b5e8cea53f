/** How many of `count` rising values are at most `limit`. */
export function countUpTo(limit: number, count: number, valueAt: (place: number) => number): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (valueAt(middle) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
