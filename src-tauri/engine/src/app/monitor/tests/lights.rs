//! No light outlives its evidence, and the header, the icon and the menu agree.

use std::time::Duration;

use super::*;
use crate::engine::Attention;
use crate::model::ClientId;
use crate::stages::history::Mode;

const GREEN: &str = "pass pass pass";
const DOWN: &str = "fail skipped skipped";
const VOID: &str = "skipped skipped skipped";

#[test]
fn after_an_outage_only_a_new_call_turns_the_third_light_green() {
    let mut world = World::with(&["shop"]);
    world.behave("shop", Behaviour::Crashes);
    world.wait_for("shop", DOWN);
    world.wait(minutes(2));

    world.behave("shop", Behaviour::CallsFail);
    while world.lights("shop") == DOWN {
        world.tick();
    }
    assert_eq!(world.lights("shop"), "pass pass fail");
    world.wait(minutes(30));
    assert_eq!(world.titles(), ["shop is failing"]);
}

#[test]
fn a_file_cut_short_makes_the_header_red_and_keeps_its_servers_in_the_count() {
    let mut world = World::with(&["shop", "mail"]);
    world.install("notes", "1");
    world.register(CURSOR, "notes", world.entry("notes"));
    world.wait(minutes(1));
    assert_eq!(world.dashboard().headline, "All 3 servers proven");

    world.write(CURSOR, r#"{ "mcpS"#);
    let Dashboard { headline, remainder, worst, .. } = world.dashboard();
    assert_eq!(headline.replace('\\', "/"), "Error in ~/.cursor/mcp.json");
    assert_eq!((remainder.as_str(), worst), ("1 broken · 2 proven", Attention::Broken));

    world.write(CURSOR, r#"{ "mcpServers": {} }"#);
    assert_eq!(world.dashboard().headline, "All 2 servers proven");
}

#[test]
fn a_file_that_is_half_written_for_a_moment_launches_nothing() {
    let mut world = World::with(&["shop"]);
    for half in ["", r#"{ "mcpServers": { "sh"#] {
        world.write(CLAUDE, half);
        world.save(CLAUDE);
    }
    assert_eq!((world.lights("shop").as_str(), world.launches), (GREEN, 1));
}

#[test]
fn an_entry_that_is_renamed_back_is_probed_anew() {
    let mut world = World::with(&["shop"]);
    world.rename(CLAUDE, "shop", "store");
    world.behave("shop", Behaviour::Crashes);
    world.rename(CLAUDE, "store", "shop");
    assert_eq!(world.lights("shop"), VOID);
    assert!(world.wait_for("shop", DOWN) <= TICK);
}

#[test]
fn a_red_entry_that_is_removed_and_added_again_is_probed_anew_even_across_a_restart() {
    let mut world = World::with(&["shop"]);
    world.behave("shop", Behaviour::Crashes);
    world.wait_for("shop", DOWN);
    world.remove(CLAUDE, "shop");
    world.behave("shop", Behaviour::Healthy);
    world.restart();
    world.register(CLAUDE, "shop", world.entry("shop"));
    assert!(world.wait_for("shop", GREEN) <= TICK);
}

#[test]
fn an_edit_that_is_undone_does_not_bring_the_old_lights_back() {
    let mut world = World::with(&["shop"]);
    world.pause(true);
    world.register(CLAUDE, "shop", json!({ "command": world.program("shop"), "args": ["--new"] }));
    world.register(CLAUDE, "shop", world.entry("shop"));
    assert_eq!(world.lights("shop"), VOID);
}

#[test]
fn a_slow_probe_of_the_old_entry_leaves_the_new_entrys_result() {
    let mut world = World::with(&["shop"]);
    world.behave("shop", Behaviour::Crashes);
    let slow = world.begin_probe_by_hand("shop");
    world.install("mended", "1");
    world.register(CLAUDE, "shop", world.entry("mended"));
    world.wait_for("shop", GREEN);
    world.finish_probe_by_hand(slow);
    assert_eq!(world.lights("shop"), GREEN);
}

#[test]
fn a_timeout_lowered_below_the_handshake_voids_the_lights_even_while_paused() {
    let mut world = World::new();
    world.install("shop", "1");
    world.behave("shop", Behaviour::StartsIn(Duration::from_secs(2)));
    let with_timeout = |world: &World, ms: u32| json!({ "command": world.program("shop"), "timeout": ms });
    world.register(GEMINI, "shop", with_timeout(&world, 30_000));
    world.wait_for("shop", GREEN);

    world.pause(true);
    world.register(GEMINI, "shop", with_timeout(&world, 20_000));
    assert_eq!(world.lights("shop"), GREEN);
    world.register(GEMINI, "shop", with_timeout(&world, 1000));
    assert_eq!(world.lights("shop"), VOID);

    world.pause(false);
    world.tick();
    assert!(world.dashboard().servers[0].problem.as_ref().unwrap().starts_with("shop: too slow to start since"));
}

#[test]
fn a_limit_that_is_cleared_while_paused_no_longer_makes_a_server_red() {
    let mut world = World::new();
    world.install("shop", "1");
    world.behave("shop", Behaviour::StartsIn(Duration::from_secs(2)));
    world.change_settings(|settings| settings.limits_ms = [(ClientId::Cursor, 1000)].into());
    world.register(CURSOR, "shop", world.entry("shop"));
    world.tick();
    assert_eq!(world.status("shop").attention(), Attention::Broken);

    world.pause(true);
    world.change_settings(|settings| settings.limits_ms.clear());
    assert_eq!(world.lights("shop"), VOID);
    world.pause(false);
    assert!(world.wait_for("shop", GREEN) <= TICK);
}

#[test]
fn a_paused_broken_server_colours_neither_the_icon_nor_the_headline() {
    let mut world = World::with(&["shop", "mail"]);
    world.behave("shop", Behaviour::Crashes);
    world.wait_for("shop", DOWN);
    world.engine.set_mode(&world.status("shop").server, Some(Mode::Paused)).unwrap();
    world.read_files();

    let Dashboard { headline, remainder, worst, servers, .. } = world.dashboard();
    assert_eq!((headline.as_str(), remainder.as_str(), worst), ("1 server proven", "1 not watched", Attention::Proven));
    assert!(servers.iter().all(|row| row.problem.is_none()));
}

#[test]
fn the_menu_tells_a_server_error_from_a_server_that_does_not_start() {
    let mut world = World::with(&["shop"]);
    world.behave("shop", Behaviour::Crashes);
    world.behave("http://127.0.0.1:9/mcp", Behaviour::HttpStatus(500));
    world.register(CLAUDE, "wiki", json!({ "type": "http", "url": "http://127.0.0.1:9/mcp" }));
    world.wait_for("shop", DOWN);
    let problems: Vec<String> = world.dashboard().servers.into_iter().filter_map(|row| row.problem).collect();
    assert!(problems[0].starts_with("shop: not starting since"), "{problems:?}");
    assert!(problems[1].starts_with("wiki: answering with an error since"), "{problems:?}");
}

#[test]
fn the_menu_is_drawn_anew_when_a_snooze_ends() {
    let mut world = World::with(&["shop"]);
    world.snooze(TICK * 2 + TICK / 2);
    world.wait(TICK * 2);
    assert!(world.dashboard().snoozed && !world.redrew);
    world.tick();
    assert!(!world.dashboard().snoozed && world.redrew);
}

#[test]
fn a_server_that_the_user_left_out_stays_out_when_it_is_renamed() {
    let mut world = World::with(&["shop"]);
    world.engine.set_mode(&world.status("shop").server, Some(Mode::Manual)).unwrap();
    world.rename(CLAUDE, "shop", "store");
    world.wait(minutes(30));
    assert_eq!(world.launches, 1);

    world.engine.set_mode(&world.status("store").server, None).unwrap();
    world.read_files();
    assert!(world.wait_for("store", GREEN) <= TICK);
}

#[test]
fn a_server_at_its_daily_cap_says_so() {
    let mut world = World::new();
    world.change_settings(|settings| settings.daily_call_cap = 0);
    world.install("shop", "1");
    world.register(CLAUDE, "shop", world.entry("shop"));
    world.wait_for("shop", "pass pass skipped");
    assert!(world.dashboard().servers[0].summary.contains("daily cap"));
}
