//! Divisors and multiples of periods.

pub(crate) fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The least common multiple, saturating at `u64::MAX`.
pub(super) fn lcm(a: u64, b: u64) -> u64 {
    match a.max(b) {
        u64::MAX => u64::MAX,
        _ => (a / gcd(a, b)).saturating_mul(b),
    }
}

/// The primes that divide `number`, each once.
pub(super) fn prime_factors(mut number: u64) -> Vec<u64> {
    let mut primes: Vec<u64> = Vec::new();
    let mut candidate: u64 = 2;
    while candidate <= number / candidate {
        if number.is_multiple_of(candidate) {
            primes.push(candidate);
        }
        while number.is_multiple_of(candidate) {
            number /= candidate;
        }
        candidate += 1;
    }
    if number > 1 {
        primes.push(number);
    }
    primes
}
