//! Each outage is told once, and so is its end.

use super::*;

const DOWN: &str = "fail skipped skipped";

fn with_a_first_failure() -> World {
    let mut world = World::with(&["shop"]);
    world.behave("shop", Behaviour::Crashes);
    world.wait_for("shop", DOWN);
    world
}

#[test]
fn a_failure_that_the_retry_does_not_confirm_is_never_told() {
    let mut world = with_a_first_failure();
    world.behave("shop", Behaviour::Healthy);
    world.wait(minutes(30));
    assert_eq!(world.titles(), [""; 0]);
}

#[test]
fn an_outage_is_told_once_and_so_is_its_end() {
    let mut world = with_a_first_failure();
    world.wait(minutes(2));
    assert_eq!(world.titles(), ["shop is failing"]);
    world.restart();
    world.wait(minutes(40));
    world.behave("shop", Behaviour::Healthy);
    world.wait(minutes(40));
    assert_eq!(world.titles(), ["shop is failing", "shop works again"]);
}

#[test]
fn each_outage_of_a_server_that_is_never_green_is_told() {
    let (mut world, url) = (World::new(), "http://127.0.0.1:9/mcp");
    world.behave(url, Behaviour::HttpStatus(401));
    world.register(CLAUDE, "wiki", json!({ "type": "http", "url": url }));
    for status in [401, 500, 401, 500] {
        world.behave(url, Behaviour::HttpStatus(status));
        world.wait(minutes(30));
        world.restart();
    }
    assert_eq!(world.titles(), ["wiki is failing", "wiki is no longer failing", "wiki is failing"]);
}

#[test]
fn a_syntax_error_that_lasts_is_told_once_for_the_whole_file() {
    let mut world = World::with(&["shop", "mail"]);
    world.write(CLAUDE, "{,");
    world.tick();
    world.save(CLAUDE);
    world.wait(minutes(2));
    assert_eq!(world.titles(), [""; 0]);

    world.write(CLAUDE, "{,");
    world.wait(minutes(2));
    world.restart();
    world.wait(minutes(20));
    world.save(CLAUDE);
    world.wait(minutes(2));
    let titles = world.titles().join("; ").replace('\\', "/");
    assert_eq!(titles, "~/.claude.json has an error; ~/.claude.json no longer has an error");
}

#[test]
fn a_failing_entry_that_is_removed_first_is_not_told() {
    let mut world = with_a_first_failure();
    while world.health().record(&world.status("shop")).schedule.failures < 2 {
        world.tick();
    }
    world.remove(CLAUDE, "shop");
    world.wait(minutes(20));
    assert_eq!(world.titles(), [""; 0]);
}

#[test]
fn a_restart_keeps_the_retry_after_a_first_failure() {
    let mut world = with_a_first_failure();
    world.restart();
    world.wait(minutes(1) + TICK * 3);
    assert_eq!(world.titles(), ["shop is failing"]);
}

#[test]
fn an_outage_that_two_clients_copies_find_an_hour_apart_is_told_once() {
    let mut world = World::with(&["shared"]);
    world.behave("shared", Behaviour::CallsFail);
    world.register(CURSOR, "shared", json!({ "command": world.program("shared"), "env": { "REGION": "east" } }));
    world.wait(minutes(150));
    assert_eq!(world.titles(), ["shared is failing"]);
    world.behave("shared", Behaviour::default());
    world.wait(minutes(150));
    assert_eq!(world.titles(), ["shared is failing", "shared works again"]);
}

#[test]
fn one_server_in_two_clients_gives_one_notice_with_its_cause() {
    let mut world = World::with(&["shared"]);
    world.register(CURSOR, "shared", world.entry("shared"));
    world.behave("shared", Behaviour::CallsFail);
    world.wait(minutes(150));
    assert_eq!(world.titles(), ["shared is failing"]);
    assert!(
        world.notices[0].body.contains("127.0.0.1:6379") && world.notices[0].server.is_some(),
        "{:?}",
        world.notices
    );
}

#[test]
fn servers_that_fail_together_are_told_together() {
    let mut world = World::with(&["shop", "mail"]);
    for name in ["shop", "mail"] {
        fs::remove_file(world.program(name)).unwrap();
    }
    world.wait(minutes(3));
    assert_eq!((world.titles(), world.notices[0].body.as_str()), (vec!["2 MCP servers are failing"], "mail, shop"));
}

#[test]
fn an_outage_found_turn_by_turn_gives_two_notices_not_four() {
    let mut world = World::with(&["a", "b", "c", "d"]);
    for name in ["a", "b", "c", "d"] {
        fs::remove_file(world.program(name)).unwrap();
        world.wait(minutes(2));
    }
    world.wait(minutes(10));
    assert_eq!(world.titles(), ["a is failing", "3 MCP servers are failing"]);
}

#[test]
fn a_recovery_during_a_snooze_is_told_afterwards() {
    let mut world = with_a_first_failure();
    world.wait(minutes(2));
    world.snooze(minutes(60));
    world.behave("shop", Behaviour::Healthy);
    world.wait(minutes(59));
    assert_eq!(world.titles(), ["shop is failing"]);
    world.wait(minutes(2));
    assert_eq!(world.titles(), ["shop is failing", "shop works again"]);
}

#[test]
fn a_snooze_hides_a_passing_failure_and_delays_a_lasting_one() {
    let mut world = World::with(&["passing", "lasting"]);
    world.snooze(minutes(90));
    world.behave("passing", Behaviour::Crashes);
    world.behave("lasting", Behaviour::Crashes);
    world.wait(minutes(40));
    world.behave("passing", Behaviour::Healthy);
    world.wait(minutes(49));
    assert_eq!(world.titles(), [""; 0]);
    world.wait(minutes(2));
    assert_eq!(world.titles(), ["lasting is failing"]);
}

#[test]
fn a_refused_key_is_told_once() {
    let mut world = World::with(&["shop"]);
    world.behave("shop", Behaviour::KeyRefused);
    world.wait(minutes(300));
    assert_eq!((world.lights("shop").as_str(), world.titles()), ("pass pass pass", vec!["shop is at risk"]));
}
