//! What a day of monitoring launches.

use super::*;

/// One every quarter of an hour.
const LAUNCHES_AT_A_FIXED_INTERVAL: u32 = 96;

fn launches_in(world: &mut World, length: TimeDelta) -> u32 {
    let before = world.launches;
    world.wait(length);
    world.launches - before
}

#[test]
#[cfg_attr(windows, ignore = "nothing here depends on the system, and simulated hours take minutes under Wine")]
fn a_day_with_twenty_steady_servers_costs_a_quarter_and_a_changed_program_is_red_in_two_minutes() {
    let names: Vec<String> = (0..20).map(|number| format!("s{number}")).collect();
    let mut world = World::with(&names.iter().map(String::as_str).collect::<Vec<_>>());
    world.wait(TimeDelta::days(1));
    println!("{} launches and {} calls, against {}", world.launches, world.calls, 20 * LAUNCHES_AT_A_FIXED_INTERVAL);
    assert!(world.launches <= 20 * LAUNCHES_AT_A_FIXED_INTERVAL / 4);
    assert_eq!(world.dashboard().headline, "All 20 servers proven");

    fs::remove_file(world.program("s3")).unwrap();
    assert!(world.wait_for("s3", "fail skipped skipped") <= minutes(2));
    world.install("s4", "2, whose calls fail");
    world.behave("s4", Behaviour::CallsFail);
    assert!(world.wait_for("s4", "pass pass fail") <= minutes(2));
}

#[test]
#[cfg_attr(windows, ignore = "nothing here depends on the system, and simulated hours take minutes under Wine")]
fn after_a_failure_a_steady_server_is_probed_often_again() {
    let mut world = World::with(&["shop"]);
    world.wait(TimeDelta::hours(6));
    assert_eq!(launches_in(&mut world, TimeDelta::hours(4)), 2);
    world.behave("shop", Behaviour::Crashes);
    world.wait_for("shop", "fail skipped skipped");
    world.wait(minutes(30));
    assert_eq!(launches_in(&mut world, TimeDelta::hours(1)), 4);
    world.behave("shop", Behaviour::Healthy);
    world.wait_for("shop", "pass pass pass");
    assert_eq!(launches_in(&mut world, minutes(31)), 2);
}

#[test]
#[cfg_attr(windows, ignore = "nothing here depends on the system, and simulated hours take minutes under Wine")]
fn an_interval_that_the_user_chose_holds_for_a_steady_server_and_on_battery() {
    let mut world = World::with(&["shop"]);
    world.change_settings(|settings| settings.keeps_interval = true);
    world.supervisor.schedule.pace.on_battery = true;
    world.wait(TimeDelta::hours(6));
    assert_eq!(launches_in(&mut world, TimeDelta::hours(4)), 16);
}

#[test]
#[cfg_attr(windows, ignore = "nothing here depends on the system, and simulated hours take minutes under Wine")]
fn on_battery_it_probes_half_as_often() {
    let mut world = World::with(&["shop"]);
    world.supervisor.schedule.pace.on_battery = true;
    world.wait(TimeDelta::hours(12));
    assert_eq!(launches_in(&mut world, TimeDelta::hours(8)), 2);
}
