use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Distance::{OtherSystem, SameEnvironment, SameMachine};
use super::package::PackageLaunch;
use super::*;

fn read(launch: &str) -> CommandLine {
    let words = shlex::split(launch).unwrap();
    CommandLine::read(&words[0], &words[1..])
}

/// Each step's name, then the operands of the last.
fn outline(line: &CommandLine) -> String {
    let names: Vec<_> = line.steps.iter().map(Step::name).collect();
    format!("{}: {}", names.join(" > "), line.steps.last().unwrap().operands().join("|"))
}

#[test]
fn a_launch_is_followed_down_to_its_server() {
    for (launch, wanted, distance) in [
        ("cmd /d /s /C npx -y demo a", "cmd > npx: demo|a", SameEnvironment),
        (r#"cmd /c "npx demo C:\O'Neil;x""#, r"cmd > npx: demo|C:\O'Neil;x", SameEnvironment),
        ("cmd /c 'cd x&&npx demo'", "cmd > npx: demo", SameMachine),
        (r#"pwsh -Command "cd x; & 'C:\a b\uvx.exe' demo""#, "pwsh > uvx: demo", SameMachine),
        ("bash --norc -euo pipefail -lc 'A=1 exec npx demo'", "bash > exec > npx: demo", SameMachine),
        ("sh -ce 'cd x;npx demo 2>&1 >log;'", "sh > npx: demo", SameMachine),
        ("sh -c 'cd x || exit\nnpx demo \\\n a # b'", "sh > npx: demo|a", SameMachine),
        (r#"sh -c 'npx demo "a;" "&&" b'"#, "sh > npx: demo|a;|&&|b", SameMachine),
        ("sh -c 'A=$(cat a; cat b) B=`id -u` uvx demo'", "sh > uvx: demo", SameMachine),
        ("sh -c 'tee in | uvx demo | tee out || echo no'", "sh > uvx: demo", SameMachine),
        (r#"sh -c 'exec "$@"' sh npx demo"#, "sh > exec > npx: demo", SameMachine),
        ("bash start.sh -c conf", "bash > start.sh: -c|conf", SameMachine),
        ("env -i -u A B=1 npx demo", "env > npx: demo", SameMachine),
        ("op run --env-file .env -- uvx demo", "op > uvx: demo", SameMachine),
        ("uv --directory /srv run python -m demo", "uv > python: demo", SameMachine),
        ("uv run demo tool", "uv > demo: tool", SameMachine),
        ("uv -q tool run demo", "uv: demo", SameEnvironment),
        ("pnpm exec demo dlx", "pnpm > demo: dlx", SameMachine),
        ("node -r a lib/npx-cli.js -y demo", "node > npx-cli: demo", SameEnvironment),
        ("node env.js a", "node > env: a", SameEnvironment),
        ("bun server.ts run x", "bun > server.ts: run|x", SameEnvironment),
        ("python -c code a", "python: ", SameEnvironment),
        ("docker -D container run -itd -p80:80 -ie A image -v", "docker: image|-v", OtherSystem),
        ("podman run --replace --name x image", "podman: image", OtherSystem),
        ("docker compose run web", "docker: compose|run|web", SameEnvironment),
        ("wsl -d Ubuntu -e bash -lc 'npx demo'", "wsl > bash > npx: demo", OtherSystem),
        ("ssh far npx demo", "ssh > npx: demo", OtherSystem),
    ] {
        let line = read(launch);
        assert_eq!((outline(&line).as_str(), line.distance), (wanted, distance), "{launch}");
    }
}

#[test]
fn a_step_keeps_its_options_and_the_commands_beside_it() {
    let line = read("sh -c 'docker rm -f x; docker run --name=x image --name y'");
    assert_eq!(Vec::from_iter(line.steps[0].other_commands.iter().map(outline)), ["docker: rm|-f|x"]);
    assert_eq!(line.steps[1].option("--name"), Some("x"));
    assert_eq!(read("python3 -S -um demo").steps[0].module(), Some("demo"));
    assert_eq!(read("python3 a.py -m demo").steps[0].module(), None);
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "sh", "cmd", "pwsh", "env", "exec", "npx", "uv", "docker", "node", "python", "wsl", "run", "tool", "-c", "/c", "-m",
    "-p", "--", "-", "A=1", "$@", "$0", "$(", "(", ")", "`", "'", "\"", "\\", "&", "|", ";", ">", "#", "\n", " ", "", "山",
];

proptest! {
    #![proptest_config(Config { cases: 3000, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_launch_is_read_without_a_panic(
        start in prop::sample::select(&["sh -c", "cmd /c", "pwsh -c", "env", "npx", "uv", "docker run", "node"][..]),
        words in prop::collection::vec(prop::collection::vec(prop::sample::select(PIECES), 0..6), 0..6),
        glue in prop::sample::select(&["", " "][..]),
    ) {
        let mut all = shlex::split(start).unwrap();
        all.extend(words.iter().map(|pieces| pieces.join(glue)));
        let (command, args) = (&all[0], &all[1..]);
        PackageLaunch::recognise(command, args);
        let line = CommandLine::read(command, args);
        prop_assert!(!line.unwrapped().is_empty());
        for step in &line.steps {
            prop_assert_eq!(&[step.own_args(), step.operands()].concat(), &step.args);
            if let Some(Place::InScript { argument, offset }) = step.after_subcommand {
                prop_assert!(args[argument].is_char_boundary(offset));
            }
        }
    }
}

/// Words are parted by tabs. All that reads a launch's words is tried, the search for its secrets too.
#[test]
fn fuzz_command_line() {
    let samples = [
        "bash\t-lc\tcd \"$HOME\" && A=$(cat k) exec npx -y -p kit@2 serve `id` 2>&1 | tee log # x\tname\t$@",
        "cmd.exe\t/d\t/c\tset A=1&& C:\\node\\npx.cmd --yes @acme/demo@latest \"a b\"",
        "pwsh\t-Command\t& 'uv' tool run --from=kit[cli]>=2 serve; wsl -d x -- python3.12 -um notes",
        "env\t-u\tA\tB=1\top\trun\t--\tdocker\t--context\tfar\trun\t-ite\tKEY=x9Kq2Lm7\t--name=n\timage:1@sha256:0a",
        "node\t--require\ta.js\ts.js\t-u\tme:pw\t--header=Authorization: Basic bWU6cHc=\t{\"apiKeys\":[\"%41b\\u00e9&amp;\"]}",
        "db\tredis://:p@ss/w@h?config=eyJrZXkiOiJhYmNkIn0&auth[token]=%7B#key=1\tUid=a;Pwd={b;c};\t-----BEGIN PRIVATE KEY-----",
    ];
    crate::model::fuzz::run("command-line", &samples, |bytes| {
        let text = String::from_utf8_lossy(bytes);
        let mut words = text.split('\t').map(str::to_owned);
        let (command, args) = (words.next().unwrap_or_default(), Vec::from_iter(words));
        for step in CommandLine::read(&command, &args).unwrapped() {
            drop((step.module(), step.named_packages(), step.own_args(), step.operands()));
        }
        super::package::PackageLaunch::recognise(&command, &args);
        let mut redactor = crate::model::redact::Redactor::default();
        redactor.learn_definition(&crate::model::Definition { command: Some(command), args, ..Default::default() });
        redactor.output(&text);
    });
}
