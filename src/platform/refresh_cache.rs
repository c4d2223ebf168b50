//! Asking Windows for a monitor's exact refresh rate is too slow to do in every frame.

use std::{
    collections::HashMap,
    hash::Hash,
    time::{Duration, Instant},
};

/// Refresh rates in hertz, by monitor. An answer of "unknown" is kept too.
pub struct RefreshCache<K> {
    lifetime: Duration,
    rates: HashMap<K, CachedRate>,
}

struct CachedRate {
    hertz: Option<f64>,
    asked_at: Instant,
}

impl<K: Eq + Hash> RefreshCache<K> {
    pub fn new(lifetime: Duration) -> Self {
        Self { lifetime, rates: HashMap::new() }
    }

    pub fn get_or_ask(&mut self, monitor: K, now: Instant, ask: impl FnOnce() -> Option<f64>) -> Option<f64> {
        self.rates.retain(|_, rate| now.duration_since(rate.asked_at) < self.lifetime);
        self.rates.entry(monitor).or_insert_with(|| CachedRate { hertz: ask(), asked_at: now }).hertz
    }
}

/// Keeps each rate for good, which suits a key that changes whenever the rate does.
impl<K: Eq + Hash> Default for RefreshCache<K> {
    fn default() -> Self {
        Self::new(Duration::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_monitor_is_asked_once_until_its_answer_expires() {
        let mut cache = RefreshCache::new(Duration::from_secs(10));
        let start = Instant::now();
        let mut rate = |monitor: u32, seconds: u64, answer: Option<f64>| {
            cache.get_or_ask(monitor, start + Duration::from_secs(seconds), || answer)
        };
        assert_eq!(rate(1, 0, Some(59.94)), Some(59.94));
        assert_eq!(rate(2, 5, None), None);
        assert_eq!(rate(1, 9, Some(144.0)), Some(59.94));
        assert_eq!(rate(1, 10, Some(144.0)), Some(144.0));
        assert_eq!(rate(2, 14, Some(60.0)), None);
    }
}
