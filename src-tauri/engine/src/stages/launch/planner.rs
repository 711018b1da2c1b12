//! Applies one client's rules to one registration.

use std::path::{Path, PathBuf};

use super::values::Values;
use super::{limit, oauth, search_path, windows};
use crate::model::machine::{Frontend, Machine};
use crate::model::{
    Basis, Capabilities, Endpoint, Environment, LaunchPlan, Opening, Origin, Os, ProcessPlan, Registration, RemotePlan,
    SignInPlan, SpawnStyle,
};
use crate::stages::ambient;
use crate::stages::clients::expansion::Field;
use crate::stages::clients::rules::{Capability, Habitat, Inherits, Launch, Start, UsualFolder};
use crate::stages::clients::rules_of;

/// Plans launches on one machine.
pub struct Planner {
    machine: Machine,
}

impl Planner {
    pub fn new(machine: Machine) -> Self {
        Self { machine }
    }

    /// Starts nothing that the registration names. It can block while a login shell reports its environment.
    pub fn plan(&self, registration: &Registration) -> LaunchPlan {
        let identity = &registration.identity;
        tracing::debug!(client = %identity.client, server = identity.name, "planning the launch");
        let rules = &rules_of(identity.client).launch;
        let (client_env, basis) = self.client_environment(registration, rules.habitat);
        let folder = self.client_folder(registration, rules);
        let start = Start { registration, client_env: &client_env, folder: &folder };
        let variables = (rules.expands_from)(&start);
        let mut values = Values::new(&self.machine, &start, variables.as_ref().unwrap_or(&client_env), basis);
        let definition = &registration.definition;
        let endpoint = match (&definition.command, &definition.url) {
            (Some(command), _) => Some(Endpoint::Process(self.process(command, &start, basis, &mut values))),
            (None, Some(url)) => Some(Endpoint::Remote(remote(url, &start, &self.machine, &mut values))),
            (None, None) => None,
        };
        let limit = limit::of(rules, &start);
        let mut assumptions = rules.assumptions.to_vec();
        assumptions
            .retain(|id| definition.command.is_some() || !["assumed-environment", "assumed-folder"].contains(id));
        let is_split = |written: &String| written.trim().contains(' ') && rules.splits_command;
        assumptions.extend(definition.command.iter().any(is_split).then_some("assumed-split"));
        assumptions.extend(limit::assumption(&limit));
        assumptions.extend((!rules.opening.verified).then_some("assumed-protocol"));
        let discovers = rules.opening.discovers && !(rules.skips_discovery)(&client_env);
        LaunchPlan {
            client: registration.identity.client,
            server_name: registration.identity.name.clone(),
            endpoint,
            opening: Opening { discovers, ..rules.opening },
            capabilities: Capabilities {
                root: rules.declares.contains(&Capability::Roots).then(|| folder.clone()),
                elicitation: rules.declares.contains(&Capability::Elicitation),
                sampling: rules.declares.contains(&Capability::Sampling),
            },
            limit,
            limit_covers: rules.limit_covers,
            tool_filter: registration.context.tool_filter.clone(),
            tolerance: (rules.tolerance)(&registration.identity.name),
            basis,
            unknowns: values.unknowns,
            assumptions,
            findings: values.findings,
        }
    }

    /// The environment that the client itself runs in.
    fn client_environment(&self, registration: &Registration, habitat: Habitat) -> (Environment, Basis) {
        let (mut env, basis) = match habitat {
            _ if registration.ad_hoc => (self.machine.env.clone(), Basis::Own),
            Habitat::Desktop => ambient::desktop(&self.machine),
            Habitat::Editor if self.machine.os == Os::Windows => ambient::desktop(&self.machine),
            Habitat::Editor | Habitat::Terminal => ambient::terminal(&self.machine),
        };
        if registration.context.untrusted_folder.is_some() && env.get("PWD").is_some() {
            env.set("PWD", self.machine.home.to_string_lossy(), Origin::Inherited);
        }
        for (name, value) in &registration.context.fallback_env {
            if env.get(name).is_none() {
                env.set(name, value, Origin::EnvFile);
            }
        }
        for (name, value) in &registration.context.settings_env {
            env.set(name, value, Origin::Settings);
        }
        (env, basis)
    }

    fn client_folder(&self, registration: &Registration, rules: &Launch) -> PathBuf {
        let Machine { home, cwd, frontend, os, .. } = &self.machine;
        let usual = match rules.folder {
            _ if registration.ad_hoc => cwd,
            _ if registration.context.untrusted_folder.is_some() => home,
            UsualFolder::Current if *frontend == Frontend::Terminal => cwd,
            UsualFolder::Desktop if *os == Os::MacOs => Path::new("/"),
            _ => home,
        };
        registration.context.folder.as_deref().unwrap_or(usual).to_owned()
    }

    fn process(&self, command: &str, start: &Start<'_>, basis: Basis, values: &mut Values<'_>) -> ProcessPlan {
        let Registration { definition, context, identity, .. } = start.registration;
        let rules = &rules_of(identity.client).launch;
        let mut env = inherited(rules, start);
        for (name, value) in &context.env_file {
            env.set(name, value, Origin::EnvFile);
        }
        for (name, written) in &definition.env {
            let Some(written) = written else {
                env.remove(name);
                continue;
            };
            match (rules.configure)(name, values.named(written, Field::Env, "env", name), &env) {
                Some(value) => env.set(name, value, Origin::Entry),
                None => values.ignored(name),
            }
        }
        let args = definition.args.iter().enumerate();
        let args = args.map(|(index, arg)| values.expand(arg, Field::Argument, &format!("args.{index}"))).collect();
        let unknowns = values.unknowns.len();
        let cwd = definition.cwd.as_ref().map(|cwd| values.expand(cwd, Field::Folder, "cwd"));
        let cwd = cwd.filter(|_| values.unknowns.len() == unknowns).map(|cwd| start.folder.join(cwd));
        let mut process = ProcessPlan {
            command: values.expand(command, Field::Command, "command"),
            args,
            env,
            // Collecting drops the `.` that a relative folder leaves behind.
            cwd: cwd.as_deref().unwrap_or(start.folder).components().collect(),
            style: rules.style,
        };
        let mut findings = Vec::from_iter(search_path::split_command_line(&mut process, rules.splits_command));
        if matches!(basis, Basis::DesktopSession | Basis::Registry) {
            findings.extend(search_path::borrow_terminals_path(&self.machine, &mut process));
        }
        findings.into_iter().for_each(|finding| values.report(finding));
        if self.machine.os == Os::Windows {
            windows::adapt(&mut process, rules.on_windows);
        }
        process
    }
}

/// What the client passes on before the entry's own variables.
fn inherited(rules: &Launch, start: &Start<'_>) -> Environment {
    let mut env = start.client_env.clone();
    if let Inherits::Only(is_passed_on) = rules.inherits {
        let os = env.os();
        env.retain(|variable| {
            variable.origin == Origin::Settings || is_passed_on(os, &os.fold_name(&variable.name), &variable.value)
        });
    }
    (rules.prepare)(&mut env, start);
    env
}

fn remote(url: &str, start: &Start<'_>, machine: &Machine, values: &mut Values<'_>) -> RemotePlan {
    let Registration { definition, identity, .. } = start.registration;
    let rules = &rules_of(identity.client).launch;
    let headers = definition.headers.iter();
    let mut plan = RemotePlan {
        url: values.expand(url, Field::Remote, "url"),
        transport: definition.transport,
        falls_back_to_sse: (rules.falls_back_to_sse)(start.registration),
        headers: headers
            .map(|(name, text)| (name.clone(), values.named(text, Field::Remote, "headers", name)))
            .collect(),
        header_helper: None,
        env: start.client_env.clone(),
        sign_in: SignInPlan {
            folder: Some(machine.sign_in_folder()),
            settings: Box::new(oauth::settings(&start.registration.entry, |text| values.expand_quietly(text))),
        },
        behind_proxy: false,
    };
    plan.header_helper = definition.header_helper.as_ref().map(|line| {
        let mut env = inherited(rules, start);
        env.set("CLAUDE_CODE_MCP_SERVER_NAME", &identity.name, Origin::Client);
        env.set("CLAUDE_CODE_MCP_SERVER_URL", &plan.url, Origin::Client);
        let (shell, args, style) = match env.os() {
            Os::Windows => ("cmd.exe", vec!["/d /s /c".to_owned(), format!("\"{line}\"")], SpawnStyle::Verbatim),
            Os::Linux | Os::MacOs => ("/bin/sh", vec!["-c".to_owned(), line.clone()], SpawnStyle::Direct),
        };
        ProcessPlan { command: shell.to_owned(), args, env, cwd: start.folder.to_owned(), style }
    });
    for name in (rules.connect)(&mut plan, start) {
        values.unset(&name, "headers.Authorization");
    }
    plan
}
