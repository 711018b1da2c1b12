//! Runs the real supervisor, files and store on a simulated clock, with probes that launch nothing.

mod day;
mod lights;
mod model;
mod notices;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::supervisor::{Duty, Supervisor};
use super::{MonitorOptions, Notice};
use crate::app::report::Dashboard;
use crate::app::survey;
use crate::engine::simulation::{Behaviour, SimulatedProbe};
use crate::engine::{Engine, Health, ProbeOptions, Server, Status, Survey};
use crate::model::machine::{Frontend, Machine};
use crate::model::{Environment, Os, Query};
use crate::stages::history::Settings;

const TICK: TimeDelta = TimeDelta::seconds(10);
const CLAUDE: &str = ".claude.json";
const CURSOR: &str = ".cursor/mcp.json";
const GEMINI: &str = ".gemini/settings.json";

struct World {
    home: TempDir,
    engine: Arc<Engine>,
    supervisor: Supervisor,
    survey: Arc<Survey>,
    now: DateTime<Utc>,
    /// The entries of each file, by name.
    files: BTreeMap<&'static str, BTreeMap<String, Value>>,
    /// By the program's name or the URL.
    behaviours: HashMap<String, Behaviour>,
    /// A scheduled probe ends at the tick after its start.
    running: Vec<(Vec<String>, SimulatedProbe)>,
    launches: u32,
    calls: u32,
    notices: Vec<Notice>,
    /// Whether the last tick told the window and the tray to draw anew.
    redrew: bool,
}

fn minutes(count: i64) -> TimeDelta {
    TimeDelta::minutes(count)
}

impl World {
    fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().to_str().unwrap();
        let names = ["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TRILIGHT_HOME", "TRILIGHT_SYSTEM_ROOT"];
        let variables = names.map(|name| (name, folder)).into_iter().chain([("TRILIGHT_LANG", "en")]);
        let mut machine =
            Machine::new(Environment::inherited(Os::CURRENT, variables), Frontend::Terminal, None).unwrap();
        machine.cwd = home.path().to_owned();
        let engine = Engine::open(machine).unwrap();
        let mut world = Self {
            supervisor: Supervisor::new(engine.clone(), MonitorOptions::default()),
            survey: Arc::default(),
            now: DateTime::UNIX_EPOCH + TimeDelta::days(20_000),
            files: BTreeMap::new(),
            behaviours: HashMap::new(),
            running: Vec::new(),
            launches: 0,
            calls: 0,
            notices: Vec::new(),
            redrew: false,
            home,
            engine,
        };
        world.read_files();
        world
    }

    /// With these servers in Claude Code, each running a program of its own name, after their first probe.
    fn with(names: &[&str]) -> Self {
        let mut world = Self::new();
        for name in names {
            world.install(name, "1");
            world.register(CLAUDE, name, world.entry(name));
        }
        world.wait(minutes(1));
        world
    }

    fn program(&self, name: &str) -> PathBuf {
        self.home.path().join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
    }

    fn install(&self, name: &str, version: &str) {
        fs::write(self.program(name), format!("#!/bin/sh\n# {version}\n")).unwrap();
        #[cfg(unix)]
        fs::set_permissions(self.program(name), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }

    fn entry(&self, program: &str) -> Value {
        json!({ "command": self.program(program) })
    }

    fn behave(&mut self, program_or_url: &str, behaviour: Behaviour) {
        self.behaviours.insert(program_or_url.to_owned(), behaviour);
    }

    fn register(&mut self, file: &'static str, name: &str, entry: Value) {
        self.files.entry(file).or_default().insert(name.to_owned(), entry);
        self.save(file);
    }

    fn remove(&mut self, file: &'static str, name: &str) {
        self.files.get_mut(file).unwrap().remove(name);
        self.save(file);
    }

    fn rename(&mut self, file: &'static str, from: &str, to: &str) {
        let entry = self.files.get_mut(file).unwrap().remove(from).unwrap();
        self.register(file, to, entry);
    }

    fn save(&mut self, file: &'static str) {
        self.write(file, &json!({ "mcpServers": self.files[file] }).to_string());
    }

    fn write(&mut self, file: &str, text: &str) {
        let path = self.home.path().join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self.read_files();
    }

    fn change_settings(&mut self, change: impl FnMut(&mut Settings)) {
        self.engine.update_settings(change).unwrap();
        self.read_files();
    }

    fn pause(&mut self, paused: bool) {
        self.change_settings(|settings| settings.paused = paused);
    }

    fn snooze(&mut self, length: TimeDelta) {
        let until = self.now + length;
        self.change_settings(|settings| settings.snoozed_until = Some(until));
    }

    fn restart(&mut self) {
        self.running.clear();
        self.supervisor = Supervisor::new(self.engine.clone(), MonitorOptions::default());
        self.read_files();
    }

    fn read_files(&mut self) {
        self.now += TimeDelta::milliseconds(150);
        let survey = survey::read_and_record(&self.engine, &Query::default());
        self.survey = self.supervisor.surveyed(survey, self.engine.settings(), self.now);
        self.now += TimeDelta::milliseconds(1);
        self.take_turn();
    }

    fn wait(&mut self, length: TimeDelta) {
        let end = self.now + length;
        while self.now < end {
            self.tick();
        }
    }

    fn tick(&mut self) {
        self.now += TICK;
        for (ids, probe) in self.running.drain(..) {
            probe.finish(&self.engine);
            ids.iter().for_each(|id| self.supervisor.scheduled_probe_ended(id, self.now));
        }
        self.take_turn();
    }

    /// What the driver does.
    fn take_turn(&mut self) {
        let turn = self.supervisor.turn(&Duty::All, self.now);
        for (ids, _) in self.running.extract_if(.., |(ids, _)| ids.iter().any(|id| turn.outdated.contains(id))) {
            ids.iter().for_each(|id| self.supervisor.schedule.cancelled(id, self.now));
        }
        for batch in turn.batches {
            let probe = self.begin_probe(&batch.servers, &batch.options);
            self.running.push((batch.servers.iter().map(|server| server.id.clone()).collect(), probe));
        }
        self.notices.extend(turn.notices);
        self.redrew = turn.looks_different;
        if turn.needs_survey {
            self.read_files();
        }
    }

    fn begin_probe(&mut self, servers: &[Arc<Server>], options: &ProbeOptions) -> SimulatedProbe {
        let target = servers[0].target().next().unwrap();
        let is_target = |name: &String| name == target || self.program(name).to_str() == Some(target);
        let behaviour = self.behaviours.iter().find(|(name, _)| is_target(name)).map(|(_, behaviour)| *behaviour);
        let probe = SimulatedProbe::begin(&self.engine, servers, options, behaviour.unwrap_or_default(), self.now);
        self.launches += 1;
        self.calls += u32::from(probe.made_a_call());
        probe
    }

    fn begin_probe_by_hand(&mut self, name: &str) -> SimulatedProbe {
        self.now += TimeDelta::milliseconds(1);
        self.begin_probe(&[self.survey.only(name).unwrap()], &ProbeOptions::default())
    }

    fn finish_probe_by_hand(&mut self, probe: SimulatedProbe) {
        probe.finish(&self.engine);
        self.supervisor.store_changed();
        self.take_turn();
    }

    fn health(&self) -> Health {
        self.engine.health(&self.survey, self.now)
    }

    fn dashboard(&self) -> Dashboard {
        Dashboard::new(&self.engine, &self.health(), &HashMap::new())
    }

    fn status(&self, name: &str) -> Status {
        self.engine.status_at(&self.survey.only(name).unwrap(), &self.engine.settings(), self.now)
    }

    fn lights(&self, name: &str) -> String {
        self.status(name).layers().states().map(|state| state.to_string()).join(" ")
    }

    fn titles(&self) -> Vec<&str> {
        self.notices.iter().map(|notice| notice.title.as_str()).collect()
    }

    /// Gives how long it took.
    #[track_caller]
    fn wait_for(&mut self, name: &str, lights: &str) -> TimeDelta {
        let began = self.now;
        while self.lights(name) != lights {
            assert!(self.now - began < TimeDelta::hours(4), "{name} is still {}", self.lights(name));
            self.tick();
        }
        self.now - began
    }
}
