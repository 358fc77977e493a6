/** What the layouts that search share. They are seeded: the same graph gets the same picture. */

export function seededRandom(): () => number {
  let seed = 1;
  return () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** By how much a move may make things worse, when that share of the search is `done`. */
export const tolerance = (random: () => number, heat: number, done: number) =>
  -Math.log(random()) * heat * (1 - done) ** 2;
