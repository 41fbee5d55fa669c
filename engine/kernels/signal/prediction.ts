// What PLP and the formants share: arrays of f64, and linear prediction with 1 + a_1 / z + a_2 / z^2 + ...

export function at(array: usize, index: i32): f64 {
  return load<f64>(array + index * 8);
}

export function put(array: usize, index: i32, value: f64): void {
  store<f64>(array + index * 8, value);
}

/** Levinson's step from order n - 1 to n, with reflection coefficient k: a_i += k a_(n-i), and a_n = k. */
export function raiseOrder(a: usize, n: i32, k: f64): void {
  for (let i = 1; 2 * i <= n; i++) {
    const low = at(a, i);
    const high = at(a, n - i);
    put(a, i, low + k * high);
    put(a, n - i, high + k * low);
  }
  put(a, n, k);
}
