//! Plays random edits, renames, outages, pauses and restarts, and holds the monitor to a model of the truth.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::*;
use crate::engine::Attention;
use crate::model::State;

const PROGRAMS: [&str; 3] = ["a", "b", "c"];
/// Longer than a steady server's interval, a retry and the quiet after a notice together.
const SETTLED_AFTER: TimeDelta = TimeDelta::minutes(200);
const PROGRAM_NOTICED_WITHIN: TimeDelta = TimeDelta::minutes(1);

#[derive(Debug, Clone, Copy)]
enum Action {
    Behave(usize, Behaviour),
    Edit(usize),
    Rename(usize),
    RemoveOrAdd(usize),
    RemoveOrInstallProgram(usize),
    ProbeByHand(usize),
    PauseOrResume,
    Snooze,
    Restart,
    Wait(i64),
    Settle,
}

fn action() -> impl Strategy<Value = Action> {
    let server = || 0..PROGRAMS.len();
    let behaviour =
        prop::sample::select(&[Behaviour::Healthy, Behaviour::Healthy, Behaviour::Crashes, Behaviour::CallsFail]);
    prop_oneof![
        4 => (server(), behaviour).prop_map(|(server, behaviour)| Action::Behave(server, behaviour)),
        2 => server().prop_map(Action::Edit),
        2 => server().prop_map(Action::Rename),
        1 => server().prop_map(Action::RemoveOrAdd),
        1 => server().prop_map(Action::RemoveOrInstallProgram),
        1 => server().prop_map(Action::ProbeByHand),
        1 => Just(Action::PauseOrResume),
        1 => Just(Action::Snooze),
        1 => Just(Action::Restart),
        6 => prop::sample::select(&[10, 70, 200, 1500]).prop_map(Action::Wait),
        1 => Just(Action::Settle),
    ]
}

/// What is true of one program and its entry.
struct Truth {
    program: &'static str,
    is_registered: bool,
    is_renamed: bool,
    is_edited: bool,
    is_installed: bool,
    behaviour: Behaviour,
    entry_changed: DateTime<Utc>,
    program_changed: DateTime<Utc>,
    /// When the lights last showed that it does not start.
    seen_down: Option<DateTime<Utc>>,
}

impl Truth {
    fn name(&self) -> String {
        format!("{}{}", self.program, if self.is_renamed { "2" } else { "" })
    }

    fn lights(&self) -> &'static str {
        match (self.is_installed, self.behaviour) {
            (false, _) | (_, Behaviour::Crashes) => "fail skipped skipped",
            (_, Behaviour::CallsFail) => "pass pass fail",
            _ => "pass pass pass",
        }
    }
}

struct Model {
    world: World,
    truths: Vec<Truth>,
    /// The names that the user believes to be failing.
    told: BTreeSet<String>,
    outages_told: u32,
}

impl Model {
    fn new() -> Self {
        let mut world = World::with(&PROGRAMS);
        world.change_settings(|settings| settings.daily_call_cap = u32::MAX);
        let truth = |program| Truth {
            program,
            is_registered: true,
            is_renamed: false,
            is_edited: false,
            is_installed: true,
            behaviour: Behaviour::Healthy,
            entry_changed: DateTime::UNIX_EPOCH,
            program_changed: DateTime::UNIX_EPOCH,
            seen_down: None,
        };
        Self { world, truths: PROGRAMS.map(truth).into(), told: BTreeSet::new(), outages_told: 0 }
    }

    fn play(&mut self, action: Action) {
        let world = &mut self.world;
        match action {
            Action::Behave(server, behaviour) => {
                self.truths[server].behaviour = behaviour;
                world.behave(PROGRAMS[server], behaviour);
            }
            Action::Edit(server) => self.change_entry(server, |truth| truth.is_edited ^= true),
            Action::Rename(server) => self.change_entry(server, |truth| truth.is_renamed ^= true),
            Action::RemoveOrAdd(server) => self.change_entry(server, |truth| truth.is_registered ^= true),
            Action::RemoveOrInstallProgram(server) => {
                // The probes under way have found the program as it was.
                world.tick();
                self.check();
                let (world, truth) = (&mut self.world, &mut self.truths[server]);
                if world.running.is_empty() {
                    (truth.is_installed, truth.program_changed) = (!truth.is_installed, world.now);
                    match truth.is_installed {
                        true => world.install(truth.program, &"+".repeat(world.launches as usize)),
                        false => fs::remove_file(world.program(truth.program)).unwrap(),
                    }
                }
            }
            Action::ProbeByHand(server) if self.truths[server].is_registered => {
                let probe = world.begin_probe_by_hand(&self.truths[server].name());
                world.finish_probe_by_hand(probe);
            }
            Action::ProbeByHand(_) => {}
            Action::PauseOrResume => world.change_settings(|settings| settings.paused ^= true),
            Action::Snooze => world.snooze(minutes(60)),
            Action::Restart => world.restart(),
            Action::Wait(seconds) => self.wait(TimeDelta::seconds(seconds)),
            Action::Settle => self.settle(),
        }
        self.check();
    }

    fn change_entry(&mut self, server: usize, change: impl FnOnce(&mut Truth)) {
        let (world, truth) = (&mut self.world, &mut self.truths[server]);
        let old_name = truth.name();
        change(truth);
        (truth.entry_changed, truth.seen_down) = (world.now, None);
        if !truth.is_registered || truth.name() != old_name {
            self.told.remove(&old_name);
        }
        let entries = world.files.get_mut(CLAUDE).unwrap();
        entries.remove(&old_name);
        if truth.is_registered {
            let entry = json!({ "command": world.program(truth.program), "args": [truth.is_edited.to_string()] });
            world.register(CLAUDE, &truth.name(), entry);
        } else {
            world.save(CLAUDE);
        }
    }

    fn wait(&mut self, length: TimeDelta) {
        let end = self.world.now + length;
        while self.world.now < end {
            self.world.tick();
            if self.world.redrew || !self.world.notices.is_empty() {
                self.check();
            }
        }
    }

    /// Left alone, the lights and what the user has been told both come to the truth.
    fn settle(&mut self) {
        self.world.change_settings(|settings| (settings.paused, settings.snoozed_until) = (false, None));
        self.wait(SETTLED_AFTER);
        for truth in self.truths.iter().filter(|truth| truth.is_registered) {
            assert_eq!(self.world.lights(&truth.name()), truth.lights(), "{}", truth.name());
            assert_eq!(self.told.contains(&truth.name()), truth.lights().contains("fail"), "{}", truth.name());
        }
        let Dashboard { worst, headline, .. } = self.world.dashboard();
        assert_eq!(
            (worst == Attention::Broken, headline.contains("broken")),
            (!self.told.is_empty(), !self.told.is_empty())
        );
    }

    fn check(&mut self) {
        self.check_notices();
        let now = self.world.now;
        for truth in self.truths.iter_mut().filter(|truth| truth.is_registered) {
            let Some(verdict) = self.world.status(&truth.name()).verdict else { continue };
            assert!(verdict.at >= truth.entry_changed, "{} has the lights of an earlier entry", truth.name());
            let is_about_this_program = verdict.at >= truth.program_changed
                || verdict.layers.launch.state == State::Fail && !truth.is_installed;
            assert!(is_about_this_program || now - truth.program_changed <= PROGRAM_NOTICED_WITHIN, "{}", truth.name());
            if verdict.layers.launch.state == State::Fail {
                truth.seen_down = Some(verdict.at);
            }
            if let Some(called) = verdict.layers.call.at {
                assert!(
                    called >= truth.entry_changed && Some(called) > truth.seen_down,
                    "{} has an old call",
                    truth.name()
                );
            }
        }
    }

    /// Bad news and good news take turns, so nothing is told twice.
    fn check_notices(&mut self) {
        for Notice { title, body, server } in std::mem::take(&mut self.world.notices) {
            let names: Vec<&str> =
                if server.is_some() { title.split(' ').take(1).collect() } else { body.split(", ").collect() };
            for name in names {
                let is_failing = self.world.status(name).attention() == Attention::Broken;
                assert_eq!(is_failing, title.ends_with("failing"), "{title}: {body}");
                let is_news = if is_failing { self.told.insert(name.to_owned()) } else { self.told.remove(name) };
                assert!(is_news, "{title}: {body}");
                self.outages_told += u32::from(is_failing);
            }
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "nothing here depends on the system, and simulated hours take minutes under Wine")]
fn no_light_outlives_its_evidence_and_each_outage_is_told_exactly_once() {
    let config = Config { cases: 24, max_shrink_iters: 100, failure_persistence: None, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outages_told = std::cell::Cell::new(0);
    let played = runner.run(&prop::collection::vec(action(), 20..50), |actions| {
        let mut model = Model::new();
        actions.into_iter().chain([Action::Settle]).for_each(|action| model.play(action));
        outages_told.set(outages_told.get() + model.outages_told);
        Ok(())
    });
    played.unwrap();
    assert!(outages_told.get() > 24, "only {} outages were played", outages_told.get());
}
