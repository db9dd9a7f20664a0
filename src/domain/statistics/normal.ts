/** The chance that a standard normal value is above `z`, to about 12 significant digits far into the tail. */
export function normalTail(z: number): number {
  if (z < 0) return 1 - normalTail(-z)
  const density = Math.exp(-(z ** 2) / 2) / Math.sqrt(2 * Math.PI)
  if (z < 3) {
    let area = 0
    for (let term = z, odd = 3; term > 1e-17; odd += 2) {
      area += term
      term *= z ** 2 / odd
    }
    return 0.5 - density * area
  }
  // Laplace's continued fraction, since the series would subtract two nearly equal numbers here.
  let fraction = z
  for (let depth = 60; depth > 0; depth--) fraction = z + depth / fraction
  return density / fraction
}
