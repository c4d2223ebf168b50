//! The pacing rule and `quality = "auto"`, against simulated displays and machines.

use bevy::window::PresentMode;
use matrix_rain::display::{
    governor::{Governor, Step},
    pace::Pace,
};

#[test]
fn every_frame_stays_on_screen_equally_long() {
    for (refresh, fps) in [
        (59.94, 59.94),
        (60.0, 60.0),
        (75.0, 75.0),
        (119.88, 59.94),
        (120.0, 60.0),
        (144.0, 72.0),
        (165.0, 82.5),
        (240.0, 60.0),
    ] {
        let pace = Pace::new(refresh, 0, false);
        assert_eq!(pace.fps, fps);
        // The limiter lets a frame go, and the display shows it at the next free refresh.
        let (mut released, mut shown_at) = (0.3 / refresh, Vec::<f64>::new());
        for _ in 0..2000 {
            released += 1.0 / pace.limit();
            shown_at.push((released * refresh).ceil().max(shown_at.last().map_or(0.0, |last| last + 1.0)));
        }
        assert!(shown_at.windows(2).all(|pair| pair[1] - pair[0] == (refresh / fps).round()), "{refresh} Hz");
    }
}

#[test]
fn an_explicit_rate_is_held_as_given() {
    for (fps, mode) in [(24, PresentMode::Fifo), (200, PresentMode::AutoNoVsync)] {
        let pace = Pace::new(60.0, fps, true);
        assert_eq!((pace.limit(), pace.present_mode()), (f64::from(fps), mode));
    }
}

/// The steps taken in some `minutes` by a machine whose frames take `cost` at each.
fn steps(governor: &mut Governor, cost: [f64; 3], on_battery: bool, minutes: f64) -> Vec<Step> {
    let (mut steps, mut now) = (vec![governor.step()], 0.0);
    while now < minutes * 60.0 {
        let fps = Pace::new(60.0, 0, governor.step() == Step::HalfRate).fps;
        let hiccup = if now % 10.0 < 0.1 { 0.25 } else { 0.0 };
        let frame = (cost[governor.step() as usize] + hiccup).max(1.0 / fps);
        governor.observe(frame, fps, on_battery);
        steps.push(governor.step());
        now += frame;
    }
    steps.dedup();
    steps
}

#[test]
fn auto_steps_down_only_as_far_as_needed_and_never_hunts() {
    use Step::*;
    assert_eq!(steps(&mut Governor::default(), [0.005; 3], false, 9.0), [Full]);
    assert_eq!(steps(&mut Governor::default(), [0.025, 0.012, 0.012], false, 9.0), [Full, CheapBloom]);
    assert_eq!(
        steps(&mut Governor::default(), [0.03, 0.025, 0.025], false, 9.0),
        [Full, CheapBloom, HalfRate]
    );
}

#[test]
fn auto_eases_off_on_battery_and_returns_on_mains() {
    let mut governor = Governor::default();
    assert_eq!(steps(&mut governor, [0.005; 3], true, 9.0), [Step::Full, Step::CheapBloom, Step::HalfRate]);
    assert_eq!(steps(&mut governor, [0.005; 3], false, 9.0), [Step::HalfRate, Step::Full]);
}

#[test]
fn auto_returns_after_a_slow_spell_and_tries_ever_less_often_on_a_slow_machine() {
    let mut governor = Governor::default();
    for _spell in 0..3 {
        assert_eq!(steps(&mut governor, [0.1; 3], false, 1.0).last(), Some(&Step::HalfRate));
        assert_eq!(steps(&mut governor, [0.005; 3], false, 25.0), [Step::HalfRate, Step::Full]);
    }
    let day = steps(&mut governor, [0.025, 0.012, 0.012], false, 24.0 * 60.0);
    assert_eq!(day.iter().filter(|step| **step == Step::Full).count(), 1 + 7);
}
