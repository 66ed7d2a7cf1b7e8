// Sorting that compares and moves elements as Rhino does. Its order of equal elements is not the
// one they came in, and a comparator that gives only true or false works with it.

/** @typedef {(a: any, b: any) => number} Compare */

/** A range of up to so many elements is sorted by insertion. */
const SHORT = 17;

/**
 * @param {unknown[]} items
 * @param {Compare} compare
 */
export function sortAsRhino(items, compare) {
  const depth = 2 * Math.trunc(Math.log10(items.length) / Math.log10(2));
  const ranges = [[0, items.length - 1, depth]];
  for (let range; (range = ranges.pop());) {
    const [first, last, splits] = range;
    if (splits === 0 || last - first < SHORT) {
      sortByInsertion(items, first, last, compare);
      continue;
    }
    const middle = partition(items, first, last, compare);
    ranges.push([middle + 1, last, splits - 1], [first, middle, splits - 1]);
  }
}

/** @type {(items: unknown[], first: number, last: number, compare: Compare) => void} */
function sortByInsertion(items, first, last, compare) {
  for (let next = first + 1; next <= last; next++) {
    const item = items[next];
    let place = next;
    for (; place > first && compare(items[place - 1], item) > 0; place--)
      items[place] = items[place - 1];
    items[place] = item;
  }
}

/** @type {(items: unknown[], first: number, last: number, compare: Compare) => number} */
function partition(items, first, last, compare) {
  /** @type {(a: number, b: number) => unknown} */
  const swap = (a, b) => ([items[a], items[b]] = [items[b], items[a]]);
  swap(first, medianOfThree(items, first, last, compare));
  const pivot = items[first];
  let [low, high] = [first, last + 1];
  for (;;) {
    do low++;
    while (compare(items[low], pivot) < 0 && low !== last);
    do high--;
    while (compare(items[high], pivot) >= 0 && high !== first);
    if (low >= high) break;
    swap(low, high);
  }
  swap(first, high);
  return high;
}

/** @type {(items: unknown[], first: number, last: number, compare: Compare) => number} */
function medianOfThree(items, first, last, compare) {
  const places = [first, first + ((last - first) >> 1), last];
  const least = places.reduce((best, place) =>
    compare(items[best], items[place]) > 0 ? place : best,
  );
  const [a, b] = places.filter((place) => place !== least);
  return compare(items[a], items[b]) < 0 ? a : b;
}
